#include "saccade/library/match/sift_pool.h"

#include <Eigen/Core>
#include <random>
#include <sstream>

namespace saccade::match {
namespace {

constexpr int kHalf = kSiftAxes / 2;

struct SiftBasis {
  Eigen::VectorXf mean{SiftFeature::kLength};
  Eigen::MatrixXf axes{SiftFeature::kLength, 2 * kHalf};
};

SiftBasis read_basis() {
  std::istringstream text(
#include "sift_basis.txt.inc"
  );
  SiftBasis basis;
  for (float& value : basis.mean) text >> value;
  for (float& value : basis.axes.reshaped()) text >> value;
  return {basis.mean / kSiftMeanUnit, basis.axes / kSiftAxisUnit};
}

/// A column each.
Eigen::MatrixXf gradients_of(std::span<const SiftFeature> features) {
  Eigen::MatrixXf columns(SiftFeature::kLength, features.size());
  for (size_t i = 0; i < features.size(); ++i) std::ranges::copy(features[i].gradients, columns.col(i).data());
  return columns;
}

Eigen::MatrixXf whitened(std::span<const SiftFeature> features, const std::vector<int>& dimensions = {}) {
  static const SiftBasis kBasis = read_basis();
  const Eigen::MatrixXf axes =
      dimensions.empty() ? kBasis.axes : kBasis.axes(Eigen::placeholders::all, dimensions).eval();
  const Eigen::MatrixXf centred = gradients_of(features).colwise() - kBasis.mean;
  return axes.transpose() * centred;
}

}  // namespace

std::vector<float> pool_sift(std::span<const SiftFeature> features) {
  constexpr size_t kFewest = 3;
  if (features.size() < kFewest) return {};
  const Eigen::MatrixXf directions = whitened(features).colwise().normalized();
  const std::array<Eigen::MatrixXf, 2> halves{directions.topRows(kHalf), directions.bottomRows(kHalf)};
  Eigen::ArrayXXf likeness = Eigen::ArrayXXf::Zero(features.size(), features.size());
  for (const Eigen::MatrixXf& half : halves) likeness += (half.transpose() * half).array().square();
  Eigen::ArrayXf weights(features.size());
  std::ranges::transform(features, weights.data(), &SiftFeature::weight);
  weights *= (weights / (likeness.square().rowwise() * weights.transpose()).rowwise().sum()).sqrt();

  // Several moments share each element, with signs that keep them apart on average. The standard fixes this sequence.
  std::vector<float> pooled(kPooledSiftLength);
  std::mt19937 signs;
  size_t next = 0;
  for (const Eigen::MatrixXf& half : halves) {
    const Eigen::MatrixXf weighted = half * weights.matrix().asDiagonal();
    const Eigen::MatrixXf moments = half * weighted.transpose();
    for (int row = 1; row < kHalf; ++row) {
      for (const float moment : moments.col(row).head(row))
        pooled[next++ % pooled.size()] +=
            std::copysign(std::sqrt(std::abs(moment)), signs() % 2 == 0 ? moment : -moment);
    }
  }
  Eigen::Map<Eigen::VectorXf>(pooled.data(), pooled.size()).normalize();
  return pooled;
}

std::vector<Landmark> landmarks_of(std::span<const SiftFeature> features) {
  std::vector<int> leading(32);
  for (int bit = 0; bit < 32; ++bit) leading[bit] = bit % 16 + ((Landmark::kHanded >> bit & 1U) != 0 ? kHalf : 0);
  const Eigen::MatrixXf values = whitened(features, leading);
  std::vector<Landmark> landmarks;
  landmarks.reserve(features.size());
  for (size_t i = 0; i < features.size(); ++i) {
    Landmark& landmark = landmarks.emplace_back(features[i].place);
    for (int bit = 0; bit < values.rows(); ++bit) landmark.signs |= values(bit, i) > 0 ? 1U << bit : 0;
  }
  return landmarks;
}

}  // namespace saccade::match
