#pragma once

#include <atomic>
#include <vector>

#include "saccade/media/ffmpeg.h"

namespace saccade::media {

/// Shows what moves at one moment of a group of pictures, without decoding the frames before it. The packet is decoded
/// with the keyframe in the place of its references. Where nothing moves, that gives the keyframe again; elsewhere, the
/// packet's motion vectors and residuals disturb it. For H.264, HEVC, MPEG-4 and MPEG-2, whose packets can be parsed
/// alone.
class MotionProbe {
 public:
  explicit MotionProbe(const AVCodecParameters& stream);
  MotionProbe(const MotionProbe&) = delete;
  MotionProbe& operator=(const MotionProbe&) = delete;

  /// Decodes the keyframe that later probes are laid on. Null if it is damaged. `rough` is as for a Decoder.
  FramePtr begin(const AVPacket& keyframe, bool rough);
  /// `before` is the packet before it, and no keyframe. Null if it cannot be decoded; else valid until the next call.
  const AVFrame* probe(const AVPacket& before, const AVPacket& packet);

 private:
  bool decode(const AVPacket& packet);
  void paint_keyframe();

  struct Opaque {
    std::atomic<int> complaints;  ///< First, for the log.
    std::vector<FramePtr>* made;
  };
  std::vector<FramePtr> made_;  ///< The pictures that the last packet made, references that it lacked included.
  Opaque opaque_{0, &made_};
  FramePtr keyframe_;
  CodecPtr codec_;
};

}  // namespace saccade::media
