#include "saccade/library/match/fingerprint.h"

#include <numbers>
#include <numeric>

#include "saccade/library/match/compare.h"
#include "saccade/library/match/segment_growing.h"

namespace saccade::match {
namespace {

constexpr int kWaves = 5, kBits = kWaves * kWaves - 1;

/// The coarsest cosine waves of the picture's middle, summed over moments spread through the video.
Eigen::Matrix<float, kWaves, kWaves> coarse_waves(const View& view) {
  constexpr Box kMiddle{0.15, 0.25, 0.85, 0.75};
  constexpr int kSide = 16, kMoments = 24;
  const int moments = std::min(kMoments, view.thumbnails.count());
  Image<float> sum = Image<float>::Zero(kSide, kSide);
  for (int moment = 0; moment < moments; ++moment) {
    const int index = view.thumbnails.nearest(view.duration * (moment + 0.5) / moments);
    sum += image::resampled(view.thumbnails.picture(index), {kSide, kSide}, kMiddle).cast<float>();
  }
  const Eigen::MatrixXf waves =
      Eigen::MatrixXf::NullaryExpr(kWaves, kSide, [](Eigen::Index wave, Eigen::Index at) -> float {
        return (1 + wave) * std::cos(std::numbers::pi * wave * (at + 0.5) / kSide);
      });
  return waves * sum.matrix() * waves.transpose();
}

}  // namespace

std::vector<uint32_t> fingerprints_near(const View& view) {
  constexpr int kDoubtfulBits = 6;
  const Eigen::VectorXf waves = coarse_waves(view).reshaped().tail(kBits);
  std::vector<uint32_t> fingerprints(1);
  for (int bit = 0; bit < kBits; ++bit) fingerprints[0] |= waves(bit) > 0 ? 1U << bit : 0;
  std::array<int, kBits> bits{};
  std::iota(bits.begin(), bits.end(), 0);
  std::ranges::stable_sort(bits, {}, [&](int bit) { return std::abs(waves(bit)); });
  for (const int bit : std::span(bits).first(kDoubtfulBits)) {
    for (size_t i = 0, count = fingerprints.size(); i < count; ++i) fingerprints.push_back(fingerprints[i] ^ 1U << bit);
  }
  return fingerprints;
}

bool is_plain_copy(const View& query, const View& candidate, const EvidenceOptions& options) {
  constexpr double kShapeSlack = 0.06, kLeastShare = 0.97, kMostHidden = 0.1, kLeastExplained = 0.75;
  constexpr float kLeastSimilarity = 0.8F;
  if (std::abs(query.aspect / candidate.aspect - 1) > kShapeSlack || query.is_picture() != candidate.is_picture())
    return false;
  if (query.is_picture()) return is_same_picture(query, candidate, Warp(), options);
  Overlay overlay(query, candidate, Warp());
  if (!overlay.usable()) return false;
  const SegmentHypothesis hypothesis =
      grow_segment(overlay, query, candidate, TimeLine(), {0s, query.duration}, options);

  return hypothesis.segment.moving && hypothesis.similarity >= kLeastSimilarity &&
         hypothesis.segment.hidden_centre <= kMostHidden && hypothesis.segment.explained >= kLeastExplained &&
         length(hypothesis.segment.query) >= kLeastShare * query.duration &&
         unshared_spans(query, candidate, {&hypothesis.segment, 1}).empty();
}

}  // namespace saccade::match
