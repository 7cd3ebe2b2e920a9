#include <format>

#include "saccade/base/error.h"
#include "saccade/base/printable.h"
#include "saccade/base/text.h"
#include "saccade/output/table.h"
#include "saccade/shots/exports.h"
#include "saccade/shots/timecode.h"

namespace saccade::shots {
namespace {

std::string seconds_text(Seconds time) { return std::format("{:.3f}", time.count()); }

/// Each shot's time in the file, whose picture may start after its sound. Players take MP4's and Matroska's stamps as
/// they are, and count from the earliest stream's start in other formats. FFmpeg always `rebases` so.
std::vector<TimeSpan> chapter_spans(const ShotList& list, bool rebases) {
  const media::VideoInfo& video = list.video;
  const Seconds zero = !video.counts_from_zero ? video.file_start
                       : rebases               ? std::max(video.file_start, Seconds())
                                               : 0s;
  const Seconds delay = video.live ? 0s : std::max(video.origin - zero, Seconds());
  std::vector<TimeSpan> spans;
  spans.reserve(list.shots.size());
  for (const Shot& shot : list.shots) spans.push_back({shot.span.start + delay, shot.span.end + delay});
  return spans;
}

std::string web_vtt(const ShotList& list) {
  std::string text = "WEBVTT\n";
  for (size_t number = 0; const auto [start, end] : chapter_spans(list, false))
    text += std::format("\n{} --> {}\nShot {}\n", millisecond_text(start), millisecond_text(end), ++number);
  return text;
}

std::string ffmetadata(const ShotList& list) {
  std::string text = ";FFMETADATA1\n";
  for (size_t number = 0; const auto [start, end] : chapter_spans(list, true)) {
    text += std::format("[CHAPTER]\nTIMEBASE=1/1000\nSTART={:.0f}\nEND={:.0f}\ntitle=Shot {}\n", start / 1ms, end / 1ms,
                        ++number);
  }
  return text;
}

std::string ogm_chapters(const ShotList& list) {
  std::string text;
  for (size_t number = 0; const TimeSpan span : chapter_spans(list, false))
    text += std::format("CHAPTER{0:02}={1}\nCHAPTER{0:02}NAME=Shot {0}\n", ++number, millisecond_text(span.start));
  return text;
}

}  // namespace

output::Json shots_json(const ShotList& list) {
  using output::rounded;
  output::Json shots = output::Json::array();
  for (const Shot& shot : list.shots) {
    output::Json transition;
    if (shot.transition) {
      transition = {{"kind", shot.transition->name()},
                    {"start", rounded(shot.transition_span.start)},
                    {"end", rounded(shot.transition_span.end)},
                    {"start_frame", shot.transition->first},
                    {"end_frame", shot.transition->end}};
    }
    shots.push_back({{"start", rounded(shot.span.start)},
                     {"end", rounded(shot.span.end)},
                     {"start_frame", shot.start_frame},
                     {"end_frame", shot.end_frame},
                     {"keyframe", shot.keyframe},
                     {"keyframe_time", rounded(shot.keyframe_time)},
                     {"blank", shot.blank},
                     {"transition", transition}});
  }
  return {{"video", list.video.name},
          {"width", list.video.size.width},
          {"height", list.video.size.height},
          {"shots", shots}};
}

std::string transition_text(const Shot& shot) {
  if (!shot.transition) return "";
  std::string text(shot.transition->name());
  std::ranges::replace(text, '_', ' ');
  const Seconds length = shot.transition_span.end - shot.transition_span.start;
  return length > 0s ? std::format("{}, {:.1f} s", text, length.count()) : text;
}

std::string shots_summary(const ShotList& list) {
  std::vector<output::Row> rows{{"Shot", "Start", "Seconds", "First frame", "Keyframe", "Begins with", ""}};
  for (const Shot& shot : list.shots) {
    rows.push_back({std::to_string(rows.size()), millisecond_text(shot.span.start),
                    std::format("{:.2f}", (shot.span.end - shot.span.start).count()), std::to_string(shot.start_frame),
                    std::to_string(shot.keyframe), transition_text(shot), shot.blank ? "blank" : ""});
  }
  return std::format("{}: {} shot{} in {}\n{}", printable_line(list.video.name), list.shots.size(),
                     list.shots.size() == 1 ? "" : "s",
                     clock_text(list.shots.back().span.end - list.shots.front().span.start), output::text_table(rows));
}

std::string scene_csv(const ShotList& list) {
  std::string text = output::csv_line({"Scene Number", "Start Frame", "Start Timecode", "Start Time (seconds)",
                                       "End Frame", "End Timecode", "End Time (seconds)", "Length (frames)",
                                       "Length (timecode)", "Length (seconds)"});
  for (size_t number = 0; const Shot& shot : list.shots) {
    const auto [start, end] = shot.span;
    text += output::csv_line({std::to_string(++number), std::to_string(shot.start_frame + 1), millisecond_text(start),
                              seconds_text(start), std::to_string(shot.end_frame), millisecond_text(end),
                              seconds_text(end), std::to_string(shot.end_frame - shot.start_frame),
                              millisecond_text(end - start), seconds_text(end - start)});
  }
  return text;
}

ListWriter chapters_writer(const Path& name) {
  const std::string ending = lower(name.extension().string());
  if (ending == ".vtt") return web_vtt;
  if (ending == ".ffmeta") return ffmetadata;
  if (ending == ".txt") return ogm_chapters;
  throw UsageError("{}: chapters go in .vtt (WebVTT), .ffmeta (FFmpeg) or .txt (OGM, for MKVToolNix)", name.string());
}

}  // namespace saccade::shots
