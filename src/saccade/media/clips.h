#pragma once

#include <functional>
#include <span>

#include "saccade/base/files.h"
#include "saccade/media/video_reader.h"

namespace saccade::media {

struct Clip {
  TimeSpan span;
  int64_t first_frame = 0, frames = 0;
};

/// Writes stretches of one file, in order, each with the sound, subtitles, colours, tags and timecode of the source.
/// Pictures are copied where they can be, unless `recode` is set.
class ClipWriter {
 public:
  /// `clips` are all that will be written.
  ClipWriter(const std::string& source, const VideoInfo& video, const ReaderOptions& options,
             std::span<const Clip> clips, bool recode);
  ~ClipWriter();

  /// ".mp4", ".mov" or ".mkv".
  [[nodiscard]] std::string ending() const;
  /// `reached` is told the source's time as it goes. Throws on a stop.
  void write(const Path& path, const Clip& clip, const std::function<void(Seconds)>& reached);

  /// What the clips so far lack of the source.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace saccade::media
