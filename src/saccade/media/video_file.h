#pragma once

#include "saccade/base/files.h"
#include "saccade/base/time.h"
#include "saccade/media/ffmpeg.h"

namespace saccade::media {

/// Not yet open, so that more can be set.
CodecPtr make_encoder(const AVCodec* codec, Size size, AVPixelFormat format);

/// The same for a video, with a bit rate that suits its size and rate. Footage is for keeping, and gets more bits.
CodecPtr make_video_encoder(const AVCodec* codec, Size size, AVPixelFormat format, double rate, bool footage);

/// The most widely opened comes first.
enum class Container { kMp4, kQuickTime, kMatroska };

/// A file whose first stream has pictures. It appears on finish().
class VideoFile {
 public:
  /// Opens the encoder.
  VideoFile(const Path& path, CodecPtr encoder, Container container);
  /// For pictures that are coded already.
  VideoFile(const Path& path, const AVCodecParameters& coding, double rate, Container container);

  /// For adding streams and tags, until start().
  [[nodiscard]] AVFormatContext& container() { return *output_; }
  [[nodiscard]] const AVCodecContext& encoder() const { return *encoder_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  void start();

  void write(AVFrame& picture, Seconds time, Seconds duration);
  /// Stamped in microseconds.
  void write(AVPacket& packet);
  /// Pictures from `end` on are hidden, which only MP4 and QuickTime can do.
  void finish(std::optional<Seconds> end = {});

 private:
  AVStream& open(Container container);
  void encode(const AVFrame* picture);

  AtomicFile file_;
  std::string name_;
  CodecPtr encoder_;
  OutputPtr output_;
  int64_t last_stamp_ = -1;
};

}  // namespace saccade::media
