#pragma once

#include <set>

#include "saccade/base/frame.h"
#include "saccade/media/ffmpeg.h"

namespace saccade::media {

/// Prepares a video's frames to be coded again with the same colours: as H.264 if they have 8 bits, else as AV1.
class ClipPictures {
 public:
  /// `first` is from a VideoReader, like the frames to come.
  ClipPictures(const Frame& first, const AVStream& source, std::string name);

  static bool needs_av1(const AVStream& source);
  /// Not yet open.
  [[nodiscard]] CodecPtr make_encoder(double rate) const;
  /// States the rotation, the HDR levels and the like in the container.
  void describe(AVStream& stream) const;
  FramePtr convert(const Frame& frame);

  /// What could not be kept so far, each as the end of a sentence that begins "its clips".
  [[nodiscard]] const std::set<std::string>& losses() const { return losses_; }

 private:
  std::string name_;
  Frame first_;
  FramePtr model_{av_frame_alloc()};  ///< The size, format and colour tags of the result.
  ScalerPtr scaler_{sws_alloc_context()};
  std::set<std::string> losses_;
};

}  // namespace saccade::media
