#pragma once

#include <optional>
#include <vector>

#include "saccade/base/time.h"
#include "saccade/media/ffmpeg.h"

namespace saccade::media {

/// A file's main sound, timed as its pictures are. It stays as it is coded if Matroska can hold that, else becomes PCM.
class SoundTrack {
 public:
  /// `origin` is VideoInfo's. Throws if there is no sound.
  SoundTrack(const std::string& file, Seconds origin);

  [[nodiscard]] const AVCodecParameters& coding() const { return pcm_ ? *pcm_ : *stream_->codecpar; }
  [[nodiscard]] const AVDictionary* tags() const { return stream_->metadata; }
  /// The next packet, unless most of it comes after `time`. It is stamped in microseconds.
  PacketPtr next_before(Seconds time);

 private:
  /// Pictures between two jumps of the clock.
  struct Run {
    int64_t first_byte = 0;
    Seconds shift{};  ///< From a stamp to a time.
    TimeSpan span;
  };

  void find_runs(const std::string& file, Seconds origin);
  /// None for sound without pictures to go with.
  std::optional<Seconds> place(const AVPacket& packet);
  bool unpack(AVPacket& packet);
  void read();

  InputPtr input_;
  AVStream* stream_ = nullptr;
  CodecPtr decoder_;
  std::unique_ptr<AVCodecParameters, FreeWith<avcodec_parameters_free>> pcm_;
  std::vector<Run> runs_;
  size_t run_ = 0;
  Seconds latest_ = Seconds::min();
  PacketPtr next_;
};

}  // namespace saccade::media
