#include "saccade/training/replay.h"

#include <algorithm>

#include "saccade/analytics/analyst.h"
#include "saccade/media/sampler.h"

namespace saccade::training {
namespace {

class RecordedDetector final : public models::Detector {
 public:
  explicit RecordedDetector(const Episode& episode) : episode_(episode) {}

  std::vector<Detection> detect(const Frame& frame, const Box& region, int shorter_side) override {
    constexpr double kLeastVisible = 0.4;
    const Size seen = seen_size(region.size(), shorter_side);
    std::vector<Detection> found = episode_.detections(frame.index, frame.size.shorter() * seen.width / region.width());
    std::erase_if(found, [&](const Detection& detection) { return coverage(detection.box, region) < kLeastVisible; });
    work += seen.area();
    for (Detection& detection : found) {
      detection.box = intersection(detection.box, region);
      work += detection.pose ? adapt::kPoseModelPixels : 0;
    }
    return found;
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
class RecordedSensor final : public adapt::ChangeSensor {
 public:
  explicit RecordedSensor(const Episode& episode) : episode_(episode) {}

  void see(size_t frame) {
    frame_ = frame;
    moved_.reset();
  }
  void remember() override {
    remembered_ = episode_.detections(frame_, HUGE_VAL);
    moved_.emplace();
  }

  [[nodiscard]] std::vector<Box> changes(const Box& region, std::span<const Box> known) const override {
    if (!moved_) moved_ = find_moved();
    std::vector<Box> found;
    for (const Box& box : *moved_) {
      const Box part = intersection(box, region);
      const auto explains = [&](const Box& other) { return coverage(part, other) > 0.7; };
      if (!part.empty() && std::ranges::none_of(known, explains)) found.push_back(part);
    }
    return found;
  }

 private:
  [[nodiscard]] std::vector<Box> find_moved() const {
    const double pixel = episode_.subject.frame.shorter() / 72.0;  // of a thumbnail
    std::vector<Box> moved;
    for (const Detection& now : episode_.detections(frame_, HUGE_VAL)) {
      const double slack = std::max(0.5 * pixel, 0.04 * now.box.scale());
      const auto is_same = [&](const Detection& before) {
        for (size_t joint = 0; now.pose && joint < now.pose->size(); ++joint) {
          if (length((*now.pose)[joint].place - (*before.pose)[joint].place) > slack) return false;
        }
        return length(now.box.centre() - before.box.centre()) < slack;
      };
      const bool noticeable = now.score >= episode_.recording->traits.confidence && now.box.scale() > 2 * pixel;
      if (noticeable && std::ranges::none_of(remembered_, is_same)) moved.push_back(now.box);
    }
    return moved;
  }

  const Episode& episode_;
  size_t frame_ = 0;
  std::vector<Detection> remembered_;
  mutable std::optional<std::vector<Box>> moved_;
};

}  // namespace

Outcome replay(const Episode& episode, const GazeMaker& make_gaze) {
  const adapt::Subject& subject = episode.subject;
  RecordedDetector detector(episode);
  RecordedSensor sensor(episode);
  const std::unique_ptr<adapt::Gaze> gaze = make_gaze(subject, detector, sensor);
  analytics::Analyst analyst(subject.site, subject.frame);
  Outcome outcome{std::vector<std::vector<Crossing>>(subject.site.lines.size())};
  const auto take = [&](tracking::TrackUpdate update) {
    if (subject.task == adapt::Task::kPose) return outcome.updates.push_back(std::move(update));
    for (const analytics::Event& event : analyst.update(update)) {
      if (event.kind == analytics::Event::Kind::kCrossing && detector.traits().classes.wanted[event.label]) {
        outcome.crossings[event.gate].push_back({event.time, event.forward});
      }
    }
  };

  media::Sampler sampler(1s / subject.frames_per_second);
  for (size_t index = 0; index < episode.source_times.size(); ++index) {
    const Frame frame{.size = subject.frame, .time = episode.time_of(index), .index = static_cast<int64_t>(index)};
    const bool last = index + 1 == episode.source_times.size();
    sampler.set_rate(gaze->watch_rate());
    if (!sampler.take(frame.time) && !last) continue;
    sensor.see(index);
    if (std::optional<adapt::Glance> glance = gaze->look(frame, last)) take(std::move(glance->tracks));
  }
  take(gaze->finish());
  outcome.work = detector.work;
  return outcome;
}

Outcome replay(const Episode& episode, const adapt::Configuration& steady) {
  return replay(episode, [&](const adapt::Subject& subject, models::Detector& detector, adapt::ChangeSensor&) {
    return std::make_unique<adapt::SteadyGaze>(subject, detector, steady);
  });
}

adapt::Menu menu_of(const Episode& episode, const adapt::Grid& grid) {
  return adapt::make_menu(grid, episode.subject, RecordedDetector(episode));
}

}  // namespace saccade::training
