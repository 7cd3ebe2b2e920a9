#include "saccade/counting/training/episode.h"

#include <algorithm>
#include <array>

namespace saccade::training {
namespace {

constexpr double kHighestRate = 30;
constexpr Seconds kSeamMargin = 0.5s;

/// Carries the probe's crossings that the source passes between two frames over to the episode.
void pass_crossings(const LabelledLine& labelled, Seconds from, Seconds to, Seconds now, Episode& episode) {
  for (Crossing crossing : labelled.crossings) {
    if ((from < crossing.time) == (to < crossing.time)) continue;
    episode.truth.push_back({now, crossing.forward == (to > from), crossing.disputed});
  }
}

}  // namespace

Point Episode::placed(Point source) const { return lerp(Box::of(stream.frame).foot(), source, scale); }

std::vector<Detection> Episode::detections(size_t frame, double shorter_side) const {
  std::vector<Detection> found =
      recording->at(source_times[frame], scale * std::min<double>(shorter_side, stream.frame.shorter()));
  if (scale == 1) return found;
  for (Detection& detection : found) {
    detection.box = detection.box.stretched(scale, scale).moved(placed({}));
    if (!detection.pose) continue;
    Pose pose = *detection.pose;
    for (Keypoint& joint : pose) joint.place = placed(joint.place);
    detection.pose = std::make_shared<Pose>(pose);
  }
  return found;
}

Episode as_recorded(const Recording& recording, sampling::Task task, const std::vector<events::Line>& lines) {
  Episode episode{&recording, {task, recording.frame, recording.frames_per_second(), {lines}, true}};
  for (size_t frame = 0; frame < recording.times.size(); ++frame)
    episode.source_times.push_back(episode.time_of(frame));
  return episode;
}

Episode draw_episode(const EpisodeSource& footage, Seconds length, std::mt19937& random) {
  const auto chance = [&] { return std::uniform_real_distribution<double>()(random); };
  const bool counting = !footage.lines.empty();
  const auto [slowest, fastest] = counting ? std::pair(0.2, 4.0) : std::pair(0.3, 2.5);
  const auto any_pace = [&] { return slowest * std::pow(fastest / slowest, chance()); };
  const double first_pace = any_pace();
  const double last_pace = chance() < 0.25 ? any_pace() : first_pace;
  constexpr std::array kScales{1.0, 1.0, 0.75, 0.5};

  const Recording& recording = *footage.recording;
  Episode episode{
      .recording = &recording, .scale = kScales[random() % kScales.size()], .pace = std::min(first_pace, last_pace)};
  const double rate = std::min(kHighestRate, recording.frames_per_second() * std::max(1.0, episode.pace));
  episode.stream = {counting ? sampling::Task::kCount : sampling::Task::kPose, recording.frame, rate};
  const LabelledLine* labelled = counting ? &footage.lines[random() % footage.lines.size()] : nullptr;
  if (labelled != nullptr) {
    const auto placed = [&](UnitPoint end) {
      const Point pixel = episode.placed(end.in(recording.frame));
      return UnitPoint{pixel.x / recording.frame.width, pixel.y / recording.frame.height};
    };
    episode.stream.site.lines = {{labelled->line.name, placed(labelled->line.from), placed(labelled->line.to)}};
  }

  const auto [start, end] = footage.span;
  double direction = chance() < 0.3 ? -1 : 1;
  Seconds position = start + (end - start) * chance();
  const auto frames = static_cast<size_t>(length.count() * rate);
  for (size_t frame = 0; frame < frames; ++frame) {
    const double pace = first_pace * std::pow(last_pace / first_pace, 1.0 * frame / frames);
    const Seconds now = episode.time_of(frame);
    episode.source_times.push_back(position);
    Seconds next = position + 1s * (direction * pace / rate);
    const bool beyond = next < start || next > end;
    // People can play backward at the end of the stretch. Traffic starts over, since a tracker learns its flow.
    if (beyond && !counting) direction = -direction;
    if (beyond) next = direction > 0 ? start : end;
    if (counting && !beyond) pass_crossings(*labelled, position, next, now, episode);
    if (counting && (beyond || frame == 0 || frame + 1 == frames)) {
      const Seconds margin = kSeamMargin / std::min(pace, 1.0);
      episode.seams.push_back({now - margin, now + margin});
    }
    position = next;
  }
  return episode;
}

}  // namespace saccade::training
