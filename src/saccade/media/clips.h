#pragma once

#include "saccade/media/encoder.h"
#include "saccade/media/video_reader.h"

namespace saccade::media {

/// Writes stretches of one file, in order, each with its sound.
class ClipWriter {
 public:
  ClipWriter(const std::string& source, const VideoInfo& video);
  ~ClipWriter();

  /// Of the frames to give it: the video's, made even and no more than H.264 at level 5.2 takes.
  [[nodiscard]] Size size() const { return size_; }
  /// ".mp4", or ".mkv" for sound that does not go in that.
  [[nodiscard]] std::string ending() const;
  /// Finishes any clip before. Times are the source's.
  void begin(const Path& path, Seconds start);
  void write(Pixels pixels, Seconds time, Seconds duration);
  void finish();

 private:
  Size size_;
  double rate_;
  std::unique_ptr<SoundTrack> sound_;
  std::optional<VideoWriter> writer_;
  Seconds start_{};
};

}  // namespace saccade::media
