#include "saccade/counting/training/recording.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "saccade/base/cache.h"
#include "saccade/base/error.h"
#include "saccade/counting/motion/background.h"

namespace saccade::training {
namespace {

constexpr const char* kShelf = "recordings-v1";
constexpr double kHighestRecordedRate = 30;
constexpr Seconds kShortestRecording = 3s;

/// Visits every number of a recording in a fixed order. Counts are visited before what they count, and may be changed.
void visit_numbers(Recording& recording, const auto& visit) {
  const auto visit_size = [&](auto& list) {
    size_t size = list.size();
    visit(size);
    list.resize(size);
  };
  visit_size(recording.times);
  for (Seconds& time : recording.times) {
    double seconds = time.count();
    visit(seconds);
    time = Seconds(seconds);
  }
  visit_size(recording.found);
  for (std::vector<Detection>& detections : recording.found) {
    visit_size(detections);
    for (Detection& found : detections) {
      for (double* value : {&found.box.left, &found.box.top, &found.box.right, &found.box.bottom, &found.score})
        visit(*value);
      visit(found.label);
      visit(found.family);
      if (!found.appearance) found.appearance.emplace();
      std::ranges::for_each(*found.appearance, visit);
      bool posed = found.pose != nullptr;
      visit(posed);
      if (!posed) continue;
      Pose pose = found.pose ? *found.pose : Pose();
      for (Keypoint& joint : pose) {
        for (double* value : {&joint.place.x, &joint.place.y, &joint.score}) visit(*value);
      }
      found.pose = std::make_shared<Pose>(pose);
    }
  }
}

std::string pack(Recording& recording) {
  std::string bytes;
  visit_numbers(recording, [&](auto& number) { bytes.append(reinterpret_cast<const char*>(&number), sizeof number); });
  return bytes;
}

void unpack(std::string_view bytes, Recording& recording) {
  visit_numbers(recording, [&](auto& number) {
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&number), sizeof number));
  });
}

}  // namespace

Recording::Recording(std::string video_name, Size frame_size, const inference::Detector& detector,
                     const sampling::Grid& grid)
    : name(std::move(video_name)), frame(frame_size), traits(detector.traits()) {
  std::set<int> ladder;
  for (const int side : grid.sides) ladder.insert(std::min(side, frame.shorter()));
  ladder.insert({std::max(1, *ladder.begin() / 2), std::max(1, *ladder.begin() * 3 / 4)});
  for (const int side : ladder) {
    if (!sides.empty() && detector.seen_size(frame, side) == detector.seen_size(frame, sides.back())) sides.pop_back();
    sides.push_back(side);
  }
}

void Recording::add(const Frame& picture, inference::Detector& detector) {
  times.push_back(picture.time);
  std::vector<inference::View> views;
  views.reserve(sides.size());
  for (const int side : sides) views.push_back({Box::of(frame), side});
  std::ranges::move(detector.detect(picture, views), std::back_inserter(found));
}

const std::vector<Detection>& Recording::at(Seconds time, double side) const {
  size_t index = std::ranges::lower_bound(times.begin(), times.end() - 1, time) - times.begin();
  if (index > 0 && time - times[index - 1] < times[index] - time) --index;
  const auto rung = std::ranges::min_element(sides, {}, [&](int other) { return std::abs(std::log(other / side)); });
  return found[index * sides.size() + (rung - sides.begin())];
}

Recording record(media::VideoReader& reader, inference::Detector& detector, const sampling::Grid& grid,
                 const std::string& identity, const Context& context) {
  const media::VideoInfo& video = reader.info();
  Recording recording(Path(video.name).filename().string(), video.size, detector, grid);
  std::string key = std::format("{} {} {}", identity, recording.traits.confidence, video.header_rate);
  for (const int side : recording.sides) key += std::format(" {}p", side);
  for (const int label : recording.traits.classes.detected) key += std::format(" {}", label);
  if (const auto cached = identity.empty() ? std::nullopt : read_cached(kShelf, key)) {
    unpack(*cached, recording);
    return recording;
  }

  if (video.header_rate > 1.05 * kHighestRecordedRate) reader.set_demand({kHighestRecordedRate});
  const std::string stage = "Detecting in " + video.name;
  const Seconds length = std::min(video.header_duration.value_or(kLongestRecording), kLongestRecording);
  motion::BackgroundLearner background;
  image::FrameScaler scaler;
  for (std::optional<Frame> frame; (frame = reader.next()) && frame->time < kLongestRecording;) {
    context.checkpoint({stage, frame->time / length});
    if (recording.traits.uses_background)
      frame->background = background.read(*frame, motion::Thumbnail::of(*frame, scaler), false).background;
    recording.add(*frame, detector);
  }
  context.checkpoint({stage, 1});
  if (recording.times.back() < kShortestRecording) {
    throw Error("{}: is too short to learn from; {} s is the least", video.name, kShortestRecording.count());
  }
  // A damaged video is read again, so that its warning is given again.
  if (!identity.empty() && reader.tally().warnings.empty()) write_cached(kShelf, key, pack(recording));
  return recording;
}

}  // namespace saccade::training
