#pragma once

#include "saccade/base/files.h"
#include "saccade/media/video_reader.h"

namespace saccade::media {

/// Writes stretches of one file, in order, each with the sound, subtitles, colours, tags and timecode of the source.
class ClipWriter {
 public:
  ClipWriter(const std::string& source, const VideoInfo& video);
  ~ClipWriter();

  /// ".mp4", or ".mkv" for tracks that do not go in that.
  [[nodiscard]] std::string ending() const;
  /// Times are the source's. `first` is the clip's first frame, which must still be written.
  void begin(const Path& path, TimeSpan span, const Frame& first);
  /// A frame from a VideoReader of the source.
  void write(const Frame& frame, Seconds duration);
  void finish();

  /// What the clips so far lack of the source.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace saccade::media
