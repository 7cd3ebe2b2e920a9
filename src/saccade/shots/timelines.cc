#include <format>

#include "saccade/base/text.h"
#include "saccade/shots/exports.h"
#include "saccade/shots/timecode.h"

namespace saccade::shots {
namespace {

using output::Json;

Timebase timebase_of(const ShotList& list) { return {list.video.header_rate, list.video.timecode}; }

/// A shot in the timeline's frames, counted from the video's first.
struct Event {
  size_t number;
  int64_t in, out;
};

std::vector<Event> events_of(const ShotList& list, const Timebase& timebase) {
  std::vector<Event> events;
  for (size_t number = 0; const Shot& shot : list.shots) {
    const Event event{++number, timebase.frames_in(shot.span.start), timebase.frames_in(shot.span.end)};
    if (event.out > event.in) events.push_back(event);
  }
  return events;
}

std::string on_one_line(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
  return text;
}

Json time_range(int64_t start, int64_t length, double rate) {
  const auto time = [&](int64_t value) {
    return Json{{"OTIO_SCHEMA", "RationalTime.1"}, {"rate", rate}, {"value", static_cast<double>(value)}};
  };
  return {{"OTIO_SCHEMA", "TimeRange.1"}, {"start_time", time(start)}, {"duration", time(length)}};
}

}  // namespace

std::string edl(const ShotList& list) {
  const Timebase timebase = timebase_of(list);
  const Path file = on_one_line(list.video.name);
  std::string text =
      std::format("TITLE: {}\r\nFCM: {}DROP FRAME\r\n", file.stem().string(), timebase.drops_frames() ? "" : "NON-");
  const int64_t source = timebase.first_frame();
  int64_t record = 0;
  for (size_t number = 0; const Event& event : events_of(list, timebase)) {
    text += std::format("\r\n{:03}  AX       {:<5} C        {} {} {} {}\r\n* FROM CLIP NAME: {}\r\n", ++number,
                        list.video.has_sound ? "AA/V" : "V", timebase.text(source + event.in),
                        timebase.text(source + event.out), timebase.text(record),
                        timebase.text(record + event.out - event.in), file.filename().string());
    record += event.out - event.in;
  }
  return text;
}

std::string otio(const ShotList& list) {
  const Timebase timebase = timebase_of(list);
  const std::string& name = list.video.name;
  std::error_code is_a_url;
  const std::string url = exists(Path(name), is_a_url)
                              ? "file://" + escaped(absolute(Path(name)).lexically_normal().string(), '%', "/._-~")
                              : name;
  const Json media{
      {"OTIO_SCHEMA", "ExternalReference.1"}, {"name", Path(name).filename().string()}, {"target_url", url}};
  Json clips = Json::array();
  for (const Event& event : events_of(list, timebase)) {
    clips.push_back(
        {{"OTIO_SCHEMA", "Clip.2"},
         {"name", std::format("Shot {}", event.number)},
         {"source_range", time_range(timebase.first_frame() + event.in, event.out - event.in, timebase.rate())},
         {"media_references", {{"DEFAULT_MEDIA", media}}},
         {"active_media_reference_key", "DEFAULT_MEDIA"}});
  }
  const auto track = [&](const char* kind) {
    return Json{{"OTIO_SCHEMA", "Track.1"}, {"name", kind}, {"kind", kind}, {"children", clips}};
  };
  Json tracks = Json::array({track("Video")});
  if (list.video.has_sound) tracks.push_back(track("Audio"));
  return output::json_line({{"OTIO_SCHEMA", "Timeline.1"},
                            {"name", Path(name).stem().string()},
                            {"global_start_time", time_range(0, 0, timebase.rate())["start_time"]},
                            {"tracks", {{"OTIO_SCHEMA", "Stack.1"}, {"name", "Tracks"}, {"children", tracks}}}});
}

std::vector<std::string> timeline_warnings(const ShotList& list) {
  constexpr size_t kMostEvents = 999;
  const double rate = timebase_of(list).rate();
  std::vector<std::string> warnings;
  if (!list.steady || std::abs(rate / list.video.header_rate - 1) > 2e-4) {
    warnings.push_back(
        std::format("{}: its frame rate is {}, so its timeline is at {:.5g} fps, with each cut on the nearest frame",
                    list.video.name, list.steady ? "none that timecodes have" : "variable", rate));
  }
  if (list.shots.size() > kMostEvents)
    warnings.push_back(std::format("{}: some editors read only {} events of an EDL", list.video.name, kMostEvents));
  return warnings;
}

}  // namespace saccade::shots
