#pragma once

#include <optional>

#include "saccade/media/ffmpeg.h"
#include "saccade/media/timeline.h"

namespace saccade::media {

/// A file's main sound as it is coded, timed as its pictures are.
class SoundTrack {
 public:
  /// `origin` is VideoInfo's. Throws if there is no sound.
  SoundTrack(const std::string& file, Seconds origin);

  [[nodiscard]] const AVCodecParameters& coding() const { return *stream_->codecpar; }
  /// The next packet, unless most of it comes after `time`. It is stamped in microseconds.
  PacketPtr next_before(Seconds time);

 private:
  void read();

  InputPtr input_;
  const AVStream* stream_ = nullptr;
  Seconds origin_;
  std::optional<Seconds> offset_;
  PacketTimeline timeline_{20ms, 10s};
  PacketPtr next_;
};

}  // namespace saccade::media
