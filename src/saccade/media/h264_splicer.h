#pragma once

#include <string>
#include <vector>

#include "saccade/media/ffmpeg.h"

namespace saccade::media {

/// Codes pictures so that they can stand between those of an H.264 stream. Their parameter sets get a number that the
/// stream does not use, and join its own in the header, so that a player never sees one change.
class H264Splicer {
 public:
  /// Whether the stream is H.264 of 8 bits in 4:2:0 that is not interlaced, and there is an encoder for that.
  static bool suits(const AVCodecParameters& coding);
  /// Whether this packet of the stream is an IDR picture.
  static bool is_clean_start(const AVPacket& packet, const AVCodecParameters& coding);

  /// `coding` must outlive it.
  H264Splicer(const AVCodecParameters& coding, double rate, std::string name);

  /// Adds its parameter sets to a copy of the stream's header.
  void describe(AVCodecParameters& copy) const;
  /// The next picture starts a run that depends on nothing before it.
  void restart();
  /// Framed as the stream's packets are, and without stamps.
  PacketPtr encode(const AVFrame& picture);

 private:
  const AVCodecParameters& coding_;
  double rate_;
  std::string name_;
  CodecPtr encoder_;
  ScalerPtr scaler_{sws_alloc_context()};
  int64_t pictures_ = 0;
};

}  // namespace saccade::media
