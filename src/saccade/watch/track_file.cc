#include "saccade/watch/track_file.h"

#include <algorithm>
#include <format>
#include <numeric>

#include "saccade/output/mot_writer.h"
#include "saccade/tracking/mot_reader.h"
#include "saccade/tracking/tracker.h"

namespace saccade::watch {
namespace {

/// Counts the detections, sorts each frame's best first, and points out options that cannot be right for them.
TrackResult review(tracking::MotDetections& frames, const std::string& name, const TrackOptions& options) {
  TrackResult result;
  int64_t outside = 0;
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
  double widest = 0;
  for (auto& [frame, detections] : frames) {
    std::ranges::stable_sort(detections, std::greater(), &Detection::score);
    result.frames = frame;
    result.detections += std::ssize(detections);
    lowest = std::min(lowest, detections.back().score);
    highest = std::max(highest, detections.front().score);
    for (const Detection& each : detections) {
      outside += Box::of(options.frame).contains(each.box.centre()) ? 0 : 1;
      widest = std::max(widest, each.box.width());
    }
  }
  const auto warn = [&](const std::string& text) { result.warnings.push_back(name + ": " + text); };
  if (frames.empty()) {
    warn("holds no detections");
  } else if (lowest == highest) {  // a placeholder such as -1
    for (auto& [frame, detections] : frames) {
      for (Detection& each : detections) each.score = std::max(1.0, options.confidence);
    }
  } else if (highest < options.confidence) {
    warn(std::format("no score reaches {}, so no track can start; lower --confidence", options.confidence));
  }
  if (outside * 20 > result.detections) warn(std::format("{} boxes lie outside the frame; check --size", outside));
  if (!frames.empty() && widest <= 1) warn("no box is wider than 1; boxes must be in pixels");
  return result;
}

}  // namespace

TrackResult track_file(const Path& detections, const TrackOptions& options) {
  tracking::MotDetections frames =
      tracking::parse_mot(read_file(detections, tracking::kLargestMotFile), detections.string());
  TrackResult result = review(frames, detections.string(), options);
  std::optional<output::MotWriter> writer;
  if (!options.mot.empty()) writer.emplace(options.mot);

  // If the detector ran on every n-th frame, the frames between are not ones in which it found nothing.
  int64_t stride = 0;
  for (const auto& entry : frames) stride = std::gcd(stride, entry.first - frames.begin()->first);

  tracking::Tracker tracker(options.frame, options.confidence);
  const auto feed = [&](int64_t frame, std::span<const Detection> found) {
    const tracking::TrackUpdate update =
        tracker.update({Seconds((frame - 1) / options.frames_per_second), frame - 1}, found);
    for (const tracking::Sighting& seen : update.sightings) result.tracks = std::max(result.tracks, seen.track);
    if (writer) writer->add(update);
  };
  int64_t previous = 0;
  for (const auto& [frame, found] : frames) {
    if (options.stop != nullptr && options.stop->requested()) break;
    for (int64_t empty = previous + stride; empty < frame && !tracker.idle(); empty += stride) feed(empty, {});
    feed(frame, found);
    previous = frame;
  }
  if (writer) writer->finish();
  return result;
}

}  // namespace saccade::watch
