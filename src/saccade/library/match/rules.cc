#include "saccade/library/match/rules.h"

#include <array>
#include <ranges>

namespace saccade::match {
namespace {

constexpr Seconds kOrderSlack = 1s;

auto without_echoes(const Mapping& mapping) {
  return mapping.segments | std::views::filter([](const Segment& segment) { return !segment.echo; });
}

/// The time in which at least one of the spans runs.
Seconds united_length(std::vector<TimeSpan> spans) {
  std::ranges::sort(spans, {}, &TimeSpan::start);
  Seconds total{}, reached{};
  for (const TimeSpan span : spans) {
    total += std::max<Seconds>(0s, span.end - std::max(span.start, reached));
    reached = std::max(reached, span.end);
  }
  return total;
}

/// A later frame lies before an earlier one.
bool is_reordered(const Mapping& mapping) {
  const Segment* before = nullptr;
  for (const Segment& segment : without_echoes(mapping)) {
    if (before != nullptr && segment.candidate.end < before->candidate.start + kOrderSlack) return true;
    before = &segment;
  }
  return false;
}

/// Two frames of one video lie on one of the other.
bool is_looped(const Mapping& mapping) {
  std::vector<TimeSpan> spans;
  Seconds apart{};
  for (const Segment& segment : without_echoes(mapping)) apart += length(spans.emplace_back(segment.candidate));
  const Seconds once = united_length(spans);
  for (const Segment& segment : mapping.segments) spans.push_back(segment.candidate);
  return std::max(apart, united_length(spans)) - once > std::max(1.5 * kOrderSlack, 0.1 * once);
}

/// Something else fills the middle of the picture.
bool is_background(const Mapping& mapping) {
  constexpr double kMostHidden = 0.4;
  return std::ranges::all_of(mapping.segments, [](const Segment& segment) {
    return segment.frames.size() > 1 && segment.hidden_centre > kMostHidden;
  });
}

/// Both open or close with it, and both have something else.
bool is_shared_intro(const Mapping& mapping) {
  constexpr Seconds kLongest = 120s;
  constexpr double kMostOfLonger = 0.67, kMostOfEither = 0.85;
  const double query_cover = cover(mapping, Side::kQuery), candidate_cover = cover(mapping, Side::kCandidate);
  if (std::max(query_cover, candidate_cover) > kMostOfEither || std::min(query_cover, candidate_cover) > kMostOfLonger)
    return false;
  return std::ranges::all_of(without_echoes(mapping), [&](const Segment& segment) {
    const bool opens = std::max(segment.query.start, segment.candidate.start) < kOrderSlack;
    const bool closes = std::max(mapping.query_duration - segment.query.end,
                                 mapping.candidate_duration - segment.candidate.end) < kOrderSlack;
    return (opens || closes) && length(segment.query) < kLongest;
  });
}

}  // namespace

std::span<const Rule> rules() {
  static constexpr std::array kRules{
      Rule{"reordered", is_reordered},
      Rule{"looped", is_looped},
      Rule{"background", is_background, true},
      Rule{"intro", is_shared_intro, true},
  };
  return kRules;
}

double cover(const Mapping& mapping, Side side) {
  const Seconds whole = side == Side::kQuery ? mapping.query_duration : mapping.candidate_duration;
  std::vector<TimeSpan> spans;
  for (const Segment& segment : without_echoes(mapping))
    spans.push_back(side == Side::kQuery ? segment.query : segment.candidate);
  return whole > 0s ? std::min(1.0, united_length(spans) / whole) : 1;
}

double mixer_score(const Mapping& mapping) {
  constexpr double kGapWeight = 0.15;
  constexpr Seconds kLargestGapError = 2s;
  std::vector<FramePair> frames;
  for (const Segment& segment : without_echoes(mapping))
    frames.insert(frames.end(), segment.frames.begin(), segment.frames.end());
  double similarity = 0, weights = 0;
  Seconds gap_error{}, gaps = 1s;
  for (size_t i = 0; i < frames.size(); ++i) {
    const double weight = i == 0 || i + 1 == frames.size() ? 2 : 1;
    similarity += weight * frames[i].similarity;
    weights += weight;
    if (i == 0) continue;
    const Seconds in_query = frames[i].query - frames[i - 1].query,
                  in_candidate = frames[i].candidate - frames[i - 1].candidate;
    gap_error += weight * std::min(std::chrono::abs(in_query - in_candidate), kLargestGapError);
    gaps += weight * std::min(in_query, kLargestGapError);
  }
  return std::clamp(similarity / weights - kGapWeight * (gap_error / gaps), 0.0, 1.0);
}

}  // namespace saccade::match
