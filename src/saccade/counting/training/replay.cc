#include "saccade/counting/training/replay.h"

#include <algorithm>

#include "saccade/counting/stream_analyser.h"
#include "saccade/media/decimator.h"

namespace saccade::training {
namespace {

class RecordedDetector final : public inference::Detector {
 public:
  explicit RecordedDetector(const Episode& episode) : episode_(episode) {}

  Detections detect(const Frame& frame, std::span<const inference::View> views) override {
    constexpr double kLeastVisible = 0.4;
    Detections all;
    for (const auto& [region, shorter_side, focus] : views) {
      const Size seen = seen_size(region.size(), shorter_side);
      std::vector<Detection>& found =
          all.emplace_back(episode_.detections(frame.index, frame.size.shorter() * seen.width / region.width()));
      std::erase_if(found, [&](const Detection& detection) { return coverage(detection.box, region) < kLeastVisible; });
      work += seen.area();
      for (Detection& detection : found) {
        detection.box = intersection(detection.box, region);
        work += detection.pose ? sampling::kPoseModelPixels : 0;
      }
    }
    return all;
  }
  [[nodiscard]] const Traits& traits() const override { return episode_.recording->traits; }
  [[nodiscard]] Size seen_size(Size picture, int shorter_side) const override {
    return scaled(picture, std::min(1.0, 1.0 * shorter_side / picture.shorter()));
  }
  [[nodiscard]] double gflops() const override { return 0; }

  double work = 0;

 private:
  const Episode& episode_;
};

/// Stands in for comparing thumbnails: what has changed is what the finest resolution finds to have moved.
class RecordedSensor final : public sampling::MotionSensor {
 public:
  RecordedSensor(const Episode& episode, bool blobs) : episode_(episode), blobs_(blobs) {}

  sampling::SensorReading read(const Frame& frame) override {
    frame_ = frame.index;
    moved_.reset();
    sampling::SensorReading reading;
    if (blobs_)
      std::ranges::transform(moved(), std::back_inserter(reading.blobs), [](const Box& box) { return Detection{box}; });
    return reading;
  }
  void set_reference() override {
    reference_ = episode_.detections(frame_, HUGE_VAL);
    moved_.emplace();
  }

  [[nodiscard]] std::vector<Box> changes(const Box& region, std::span<const Box> known) const override {
    std::vector<Box> found;
    for (const Box& box : moved()) {
      const Box part = intersection(box, region);
      const auto explains = [&](const Box& other) { return coverage(part, other) > 0.7; };
      if (!part.empty() && std::ranges::none_of(known, explains)) found.push_back(part);
    }
    return found;
  }

 private:
  const std::vector<Box>& moved() const { return moved_ ? *moved_ : moved_.emplace(find_moved()); }

  [[nodiscard]] std::vector<Box> find_moved() const {
    const double pixel = episode_.stream.frame.shorter() / 72.0;  // of a thumbnail
    std::vector<Box> boxes;
    for (const Detection& now : episode_.detections(frame_, HUGE_VAL)) {
      const double slack = std::max(0.5 * pixel, 0.04 * now.box.scale());
      const auto is_same = [&](const Detection& before) {
        for (size_t joint = 0; now.pose && joint < now.pose->size(); ++joint) {
          if (length((*now.pose)[joint].place - (*before.pose)[joint].place) > slack) return false;
        }
        return length(now.box.centre() - before.box.centre()) < slack;
      };
      const bool noticeable = now.score >= episode_.recording->traits.confidence && now.box.scale() > 2 * pixel;
      if (noticeable && std::ranges::none_of(reference_, is_same)) boxes.push_back(now.box);
    }
    return boxes;
  }

  const Episode& episode_;
  bool blobs_;
  size_t frame_ = 0;
  std::vector<Detection> reference_;
  mutable std::optional<std::vector<Box>> moved_;
};

}  // namespace

Outcome replay(const Episode& episode, const sampling::Policy& policy) {
  const sampling::StreamSpec& stream = episode.stream;
  RecordedDetector detector(episode);
  const bool checks_resolution =
      stream.task == sampling::Task::kCount && policy.mode == sampling::Policy::Mode::kPredict;
  // Recorded blobs are the finest resolution's detections, which would flatter any policy that tracked them.
  counting::StreamAnalyser analyser({.stream = stream, .warnings = false, .track_blobs = false}, policy, detector,
                                    std::make_unique<RecordedSensor>(episode, checks_resolution));
  Outcome outcome{std::vector<std::vector<Crossing>>(stream.site.lines.size())};
  media::Decimator decoder(1s / stream.frames_per_second);
  const auto take = [&](counting::FrameResult result) {
    decoder.set_rate(result.next_demand.frames_per_second);
    if (stream.task == sampling::Task::kPose && result.has_tracks())
      outcome.updates.push_back(std::move(result.tracks));
    for (const events::Event& event : result.events) {
      if (event.kind == events::Event::Kind::kCrossing)
        outcome.crossings[event.gate].push_back({event.time, event.forward});
    }
  };

  decoder.set_rate(analyser.demand().frames_per_second);
  Frame frame{.planes = {{{.size = stream.frame}}}, .size = stream.frame};
  for (; frame.index < std::ssize(episode.source_times); ++frame.index) {
    frame.time = episode.time_of(frame.index);
    if (decoder.take(frame.time) || frame.index + 1 == std::ssize(episode.source_times)) take(analyser.push(frame));
  }
  take(analyser.finish());
  outcome.work = detector.work;
  return outcome;
}

Outcome replay_fixed(const Episode& episode, const sampling::Configuration& configuration) {
  return replay(episode, {.fixed = configuration, .crop_fixed = true});
}

sampling::Candidates candidates_of(const Episode& episode, const sampling::Grid& grid) {
  return sampling::make_candidates(grid, episode.stream, RecordedDetector(episode));
}

}  // namespace saccade::training
