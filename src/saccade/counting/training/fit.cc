#include "saccade/counting/training/fit.h"

#include <Eigen/Core>
#include <algorithm>
#include <numbers>
#include <random>

namespace saccade::training {
namespace {

using sampling::kRanges;
using Matrix = Eigen::MatrixXf;
using Vector = Eigen::VectorXf;

constexpr int kInputs = sampling::Features().size();
constexpr int kHidden = 32;
constexpr int kSteps = 4000;
constexpr int kBatch = 128;
constexpr float kLearningRate = 4e-3F;
// Samples come from a few scenes. These two keep the network from learning which scene it is in.
constexpr float kWeightDecay = 0.3F;
constexpr float kInputNoise = 0.4F;

size_t range_of(double accuracy) {
  return std::ranges::upper_bound(sampling::kRangeStarts, accuracy) - sampling::kRangeStarts.begin();
}

/// A layer whose last column is its bias, learning by AdamW (Loshchilov and Hutter, 2019).
class Learner {
 public:
  Learner(Eigen::Index outputs, Eigen::Index inputs, std::mt19937& random)
      : momentum_(Matrix::Zero(outputs, inputs + 1)), energy_(momentum_) {
    std::normal_distribution<float> normal(0, 1 / std::sqrt(1.0F * inputs));
    weights = Matrix::NullaryExpr(outputs, inputs + 1, [&] { return normal(random); });
  }

  [[nodiscard]] Matrix apply(const Matrix& inputs) const {
    return (weights.leftCols(inputs.rows()) * inputs).colwise() + weights.rightCols<1>();
  }

  /// `blame` is the loss's gradient for each output.
  void learn(const Matrix& inputs, const Matrix& blame, int step) {
    constexpr float kMomentum = 0.9F;
    constexpr float kMemory = 0.999F;
    Matrix gradient(weights.rows(), weights.cols());
    gradient << blame * inputs.transpose(), blame.rowwise().sum();
    momentum_ = kMomentum * momentum_ + (1 - kMomentum) * gradient;
    energy_ = kMemory * energy_ + (1 - kMemory) * gradient.cwiseAbs2();
    const float rate = kLearningRate * (1 + std::cos(std::numbers::pi_v<float> * step / kSteps)) / 2;
    const float unbiased = std::sqrt(1 - std::pow(kMemory, step + 1.0F)) / (1 - std::pow(kMomentum, step + 1.0F));
    weights.leftCols(inputs.rows()) *= 1 - rate * kWeightDecay;
    weights.array() -= rate * unbiased * momentum_.array() / (energy_.array().sqrt() + 1e-6F);
  }

  [[nodiscard]] sampling::Layer layer() const {
    sampling::Layer rows;
    for (const auto row : weights.rowwise()) rows.emplace_back(row.begin(), row.end());
    return rows;
  }

  Matrix weights;

 private:
  Matrix momentum_, energy_;
};

std::vector<float> range_means(std::span<const Sample> samples) {
  std::vector<double> sums{0};  // each range starts with one sample at its lower end, so that none is empty
  sums.insert(sums.end(), sampling::kRangeStarts.begin(), sampling::kRangeStarts.end());
  std::vector<double> counts(kRanges, 1);
  for (const Sample& sample : samples) {
    for (const double accuracy : sample.accuracies) {
      sums[range_of(accuracy)] += accuracy;
      ++counts[range_of(accuracy)];
    }
  }
  std::vector<float> means(kRanges);
  std::ranges::transform(sums, counts, means.begin(), std::divides());
  return means;
}

}  // namespace

sampling::Predictor fit(sampling::Predictor predictor, std::span<const Sample> samples, FeatureMask mask) {
  Matrix all(kInputs, samples.size());
  for (size_t i = 0; i < samples.size(); ++i) all.col(i) = Vector::Map(samples[i].features.data(), kInputs);
  const Vector mean = all.rowwise().mean();
  all.colwise() -= mean;
  Vector gain = (all.cwiseAbs2().rowwise().mean().array() + 0.01F).rsqrt();
  for (int input = 0; input < kInputs; ++input) {
    const size_t quantity = input % sampling::kSlotFeatures / sampling::kStatistics;
    if (quantity < sampling::kQuantities && mask[quantity]) gain[input] = 0;
  }

  std::mt19937 random(1);
  std::uniform_real_distribution<float> noise(-std::numbers::sqrt3_v<float> * kInputNoise,
                                              std::numbers::sqrt3_v<float> * kInputNoise);
  Learner hidden(kHidden, kInputs, random);
  Learner heads(predictor.grid.size() * kRanges, kHidden, random);
  for (int step = 0; step < kSteps; ++step) {
    std::array<size_t, kBatch> batch{};
    for (size_t& index : batch) index = random() % samples.size();
    Matrix inputs = gain.asDiagonal() * all(Eigen::placeholders::all, batch);
    for (float& input : inputs.reshaped()) input += noise(random);
    const Matrix shared = hidden.apply(inputs).cwiseMax(0);
    Matrix blame = heads.apply(shared).array().min(60).exp();
    auto by_head = Matrix::Map(blame.data(), kRanges, blame.size() / kRanges);
    by_head.array().rowwise() /= by_head.colwise().sum().array().eval();
    for (int i = 0; i < kBatch; ++i) {
      const std::vector<double>& accuracies = samples[batch[i]].accuracies;
      for (size_t head = 0; head < accuracies.size(); ++head)
        blame(head * kRanges + range_of(accuracies[head]), i) -= 1;
    }
    const Matrix passed_back = heads.weights.leftCols<kHidden>().transpose() * blame;
    heads.learn(shared, blame, step);
    hidden.learn(inputs, (shared.array() > 0).select(passed_back, 0), step);
  }

  hidden.weights.leftCols<kInputs>() *= gain.asDiagonal();  // so that the predictor takes features as they come
  hidden.weights.rightCols<1>() -= hidden.weights.leftCols<kInputs>() * mean;
  predictor.hidden = hidden.layer();
  predictor.heads = heads.layer();
  predictor.range_means = range_means(samples);
  return predictor;
}

}  // namespace saccade::training
