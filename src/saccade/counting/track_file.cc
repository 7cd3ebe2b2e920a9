#include "saccade/counting/track_file.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>

#include "saccade/counting/mot_writer.h"
#include "saccade/counting/tracking/mot_reader.h"
#include "saccade/counting/tracking/tracker.h"

namespace saccade::counting {
namespace {

/// Detectors score on scales of their own, so the split between sure and doubtful is taken from the scores, by
/// Otsu's method. Scores with few distinct values are placeholders, and all count as sure.
double choose_confidence(const std::vector<double>& sorted_scores) {
  constexpr int kFewestDistinct = 30;
  const double sum = std::reduce(sorted_scores.begin(), sorted_scores.end());
  double below = 0;
  double widest = 0;
  double split = 0;
  int distinct = 1;
  for (size_t weak = 1; weak < sorted_scores.size(); ++weak) {
    below += sorted_scores[weak - 1];
    if (sorted_scores[weak] == sorted_scores[weak - 1]) continue;
    ++distinct;
    const size_t strong = sorted_scores.size() - weak;
    const double separation = std::pow((sum - below) / strong - below / weak, 2) * weak * strong;
    if (separation > widest) std::tie(widest, split) = std::pair(separation, sorted_scores[weak]);
  }
  return distinct >= kFewestDistinct ? split : sorted_scores.front();
}

/// If the detector ran on about every n-th frame, the frames between are not ones in which it found nothing.
int64_t usual_stride(const tracking::MotDetections& frames) {
  std::vector<int64_t> strides;
  std::optional<int64_t> previous;
  for (const auto& [frame, detections] : frames) {
    if (previous) strides.push_back(frame - *previous);
    previous = frame;
  }
  std::ranges::sort(strides);
  return strides.empty() ? 1 : strides[(strides.size() - 1) / 2];
}

/// Sums the detections up, and points out options that cannot be right for them.
TrackResult review(const tracking::MotDetections& frames, const std::string& name, const TrackOptions& options) {
  if (frames.empty()) return {.warnings = {name + ": holds no detections"}};
  std::vector<double> scores;
  int64_t outside = 0;
  double widest = 0;
  double tallest = 0;
  for (const auto& [frame, detections] : frames) {
    for (const Detection& each : detections) {
      scores.push_back(each.score);
      outside += Box::of(options.frame).contains(each.box.centre()) ? 0 : 1;
      widest = std::max(widest, each.box.width());
      tallest = std::max(tallest, each.box.height());
    }
  }
  std::ranges::sort(scores);
  TrackResult result{.frames = frames.rbegin()->first,
                     .detections = std::ssize(scores),
                     .confidence = options.confidence.value_or(choose_confidence(scores))};
  const auto warn = [&](const std::string& text) { result.warnings.push_back(name + ": " + text); };
  if (scores.back() < result.confidence)
    warn(std::format("no score reaches {}, so no track can start", result.confidence));
  if (outside * 20 > result.detections) warn(std::format("{} boxes lie outside the frame; check --size", outside));
  if (widest <= 1) warn("no box is wider than 1; boxes must be in pixels");
  if (widest > 1 && tallest <= 1.001) warn("no box is taller than 1; is the id column, the second, missing?");
  return result;
}

}  // namespace

TrackResult track_file(const Path& detections, const TrackOptions& options) {
  tracking::MotDetections frames =
      tracking::parse_mot(read_file(detections, tracking::kLargestMotFile), detections.string());
  TrackResult result = review(frames, detections.string(), options);
  std::optional<MotWriter> writer;
  if (!options.mot.empty()) writer.emplace(options.mot);

  const int64_t stride = usual_stride(frames);
  // Where every score is a placeholder, each detection counts in full.
  const auto is_weak = [&](const Detection& each) { return each.score < result.confidence; };
  const bool scored =
      std::ranges::any_of(frames, [&](const auto& frame) { return std::ranges::any_of(frame.second, is_weak); });
  tracking::Tracker tracker(options.frame, scored || options.confidence ? result.confidence : result.confidence - 1);
  const auto feed = [&](int64_t frame, std::span<const Detection> found) {
    const tracking::TrackUpdate update =
        tracker.update({Seconds((frame - 1) / options.frames_per_second), frame - 1}, found);
    for (const tracking::Observation& seen : update.observations) result.tracks = std::max(result.tracks, seen.track);
    if (writer) writer->add(update);
  };
  int64_t previous = 0;
  for (auto& [frame, found] : frames) {
    std::ranges::stable_sort(found, std::greater(), &Detection::score);
    if (options.stop != nullptr && options.stop->requested()) break;
    for (int64_t empty = previous + stride; empty + stride / 2 < frame && !tracker.idle(); empty += stride)
      feed(empty, {});
    feed(frame, found);
    previous = frame;
  }
  if (writer) writer->finish();
  return result;
}

}  // namespace saccade::counting
