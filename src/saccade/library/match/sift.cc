#include "saccade/library/match/sift.h"

#include <numbers>

#include "saccade/image/image_ops.h"

namespace saccade::match {
namespace {

constexpr int kLevels = 2;  ///< Of an octave.
constexpr double kFirstSigma = 1.3;

struct Blob {
  const Image<float>* level;
  Point at;  ///< In the level's pixels, as is `sigma`.
  double sigma;
  UnitPoint place;
  double contrast, weight;
};

double sigma_at(double level) { return kFirstSigma * std::exp2(level / kLevels); }

/// Each octave's blurs, of which the first and the last two only frame the others.
std::vector<std::vector<Image<float>>> scale_space(const Image<uint8_t>& picture) {
  constexpr int kSmallestSide = 12;
  std::vector<std::vector<Image<float>>> octaves;
  Image<float> first = image::blurred(picture.cast<float>(), std::sqrt(kFirstSigma * kFirstSigma - 0.25));
  while (std::min(first.rows(), first.cols()) >= kSmallestSide) {
    std::vector<Image<float>>& levels = octaves.emplace_back();
    levels.push_back(std::move(first));
    for (int level = 1; level < kLevels + 3; ++level) {
      const double more = std::sqrt(std::pow(sigma_at(level), 2) - std::pow(sigma_at(level - 1), 2));
      levels.push_back(image::blurred(levels.back(), more));
    }
    const Image<float>& twice = levels[kLevels];
    first = twice(Eigen::seqN(0, (twice.rows() + 1) / 2, 2), Eigen::seqN(0, (twice.cols() + 1) / 2, 2));
  }
  return octaves;
}

/// Where a parabola through three values has its top, from the middle one.
float vertex(float before, float middle, float after) {
  return std::clamp((before - after) / (2 * (before - 2 * middle + after)), -0.5F, 0.5F);
}

void find_blobs(const std::vector<Image<float>>& levels, int pitch, Size size, float faintest,
                std::vector<Blob>& blobs) {
  constexpr float kMostElongation = 14;
  std::vector<Image<float>> steps;
  for (size_t level = 1; level < levels.size(); ++level) steps.emplace_back(levels[level] - levels[level - 1]);
  for (int level = 1; level <= kLevels; ++level) {
    const Image<float>& finer = steps[level - 1];
    const Image<float>& here = steps[level];
    const Image<float>& coarser = steps[level + 1];
    for (int y = 2; y < here.rows() - 2; ++y) {
      for (int x = 2; x < here.cols() - 2; ++x) {
        const float value = here(y, x);
        const float least = std::min(std::min(value * (value - here(y, x - 1)), value * (value - here(y, x + 1))),
                                     std::min(value * (value - here(y - 1, x)), value * (value - here(y + 1, x))));
        if (least <= 0 || std::abs(value) < faintest) continue;
        const auto beaten = [&](const Image<float>& step) {
          return (value * (step.block<3, 3>(y - 1, x - 1) - value) > 0).any();
        };
        if (beaten(here) || beaten(finer) || beaten(coarser)) continue;
        const float xx = here(y, x - 1) - 2 * value + here(y, x + 1), yy = here(y - 1, x) - 2 * value + here(y + 1, x);
        const float xy = (here(y - 1, x - 1) + here(y + 1, x + 1) - here(y - 1, x + 1) - here(y + 1, x - 1)) / 4;
        if ((xx + yy) * (xx + yy) >= kMostElongation * (xx * yy - xy * xy)) continue;
        const Point at{x + vertex(here(y, x - 1), value, here(y, x + 1)),
                       y + vertex(here(y - 1, x), value, here(y + 1, x))};
        const double sigma = sigma_at(level + vertex(finer(y, x), value, coarser(y, x)));

        blobs.push_back({&levels[level],
                         at,
                         sigma,
                         {(at.x * pitch + 0.5) / size.width, (at.y * pitch + 0.5) / size.height},
                         std::abs(value),
                         0});
      }
    }
  }
}

/// By rank among neighbours, so that a caption's many crisp letters cannot outweigh the picture. Edges weigh less,
/// since crops and logos take them first.
void weigh(std::vector<Blob>& blobs, Size size, double faintest) {
  constexpr size_t kMostWeighed = 400;
  constexpr size_t kMostKept = 112;
  constexpr double kReach = 0.15, kRivals = 7, kCentre = 1.2, kFaint = 2;
  std::ranges::stable_sort(blobs, std::greater(), &Blob::contrast);
  blobs.resize(std::min(blobs.size(), kMostWeighed));
  for (Blob& blob : blobs) {
    const auto near = [&](const Blob& other) {
      const Point apart = other.place.in(size)-blob.place.in(size);
      return dot(apart, apart) < kReach * kReach * size.area();
    };
    const double rivals = std::count_if(blobs.data(), &blob, near) / kRivals;
    const Point off_centre{blob.place.x - 0.5, blob.place.y - 0.5};
    blob.weight = (1 - kCentre * dot(off_centre, off_centre)) / (1 + rivals * rivals) /
                  (1 + std::pow(kFaint * faintest / blob.contrast, 2));
  }
  std::ranges::stable_sort(blobs, std::greater(), &Blob::weight);
  blobs.resize(std::min(blobs.size(), kMostKept));
}

constexpr int kPatch = 16;
using Patch = Eigen::Array<float, kPatch, kPatch, Eigen::RowMajor>;
using Pooling = Eigen::Matrix<float, SiftFeature::kCells, kPatch>;

/// Each cell's share of each row of a patch.
Pooling cell_pooling() {
  constexpr double kCellSide = 1.0 * kPatch / SiftFeature::kCells;
  return Pooling::NullaryExpr([](Eigen::Index cell, Eigen::Index row) -> float {
    const double from_centre = (row + 0.5) / kPatch - 0.5;
    return std::max(0.0, 1 - std::abs((row + 0.5) / kCellSide - cell - 0.5)) * std::exp(-2 * from_centre * from_centre);
  });
}

SiftFeature describe_blob(const Blob& blob) {
  static const Pooling kPooling = cell_pooling();
  constexpr double kSpacing = 0.85;
  Eigen::Array<float, kPatch + 2, kPatch + 2, Eigen::RowMajor> levels;
  const double spacing = kSpacing * blob.sigma, half = (kPatch + 1) / 2.0;
  for (int y = 0; y < levels.rows(); ++y) {
    for (int x = 0; x < levels.cols(); ++x)
      levels(y, x) = image::sample(*blob.level, blob.at.x + (x - half) * spacing, blob.at.y + (y - half) * spacing);
  }
  const Patch across = levels.block<kPatch, kPatch>(1, 2) - levels.block<kPatch, kPatch>(1, 0);
  const Patch down = levels.block<kPatch, kPatch>(2, 1) - levels.block<kPatch, kPatch>(0, 1);
  const Patch magnitude = (across.square() + down.square()).sqrt();

  SiftFeature feature{blob.place, static_cast<float>(blob.weight)};
  using Cells = Eigen::Matrix<float, SiftFeature::kCells, SiftFeature::kCells, Eigen::RowMajor>;
  for (int direction = 0; direction < SiftFeature::kDirections; ++direction) {
    // A gradient is shared between directions by its cosine, which needs no arc tangent.
    constexpr float kReach = 0.6F;
    const float angle = 2 * std::numbers::pi_v<float> * direction / SiftFeature::kDirections;
    const Patch share = (std::cos(angle) * across + std::sin(angle) * down - kReach * magnitude).max(0);
    Eigen::Map<Cells>(&feature.gradients[direction * Cells::SizeAtCompileTime]) =
        kPooling.lazyProduct(share.matrix()).eval().lazyProduct(kPooling.transpose());
  }
  Eigen::Map<Eigen::ArrayXf> all(feature.gradients.data(), SiftFeature::kLength);
  all = (all / (all.sum() + 1e-9F)).sqrt();
  return feature;
}

}  // namespace

std::vector<SiftFeature> sift_features(const Image<uint8_t>& picture) {
  const std::vector<std::vector<Image<float>>> octaves = scale_space(picture);
  if (octaves.empty()) return {};
  const float faintest = std::max(0.25F, image::deviation(octaves.back().front()) / 80);
  std::vector<Blob> blobs;
  for (size_t octave = 0; octave < octaves.size(); ++octave)
    find_blobs(octaves[octave], 1 << octave, size_of(picture), faintest, blobs);
  weigh(blobs, size_of(picture), faintest);
  std::vector<SiftFeature> features;
  std::ranges::transform(blobs, std::back_inserter(features), describe_blob);
  return features;
}

}  // namespace saccade::match
