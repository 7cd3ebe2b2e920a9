#pragma once

#include <optional>
#include <string>

#include "saccade/base/frame.h"
#include "saccade/media/ffmpeg.h"

namespace saccade::media {

/// Describes one stream's decoded pictures as Frames. Planar pictures are shared as they are; others are
/// repacked, and transparent ones laid on white.
class FrameImporter {
 public:
  /// `container_aspect` is the pixel shape that the container states, if any; it overrides the codec's.
  FrameImporter(std::string name, AVRational container_aspect) : name_(std::move(name)), aspect_(container_aspect) {}

  /// Fills all but the time, duration and index. The first picture sets the size of all. `pixels` is an AVFrame.
  Frame import(const AVFrame& picture);

  /// Takes over what the other's first picture set.
  void follow(const FrameImporter& other) { std::tie(size_, orientation_) = std::tie(other.size_, other.orientation_); }

 private:
  FramePtr make_planar(FramePtr picture);

  std::string name_;
  AVRational aspect_;
  std::optional<Size> size_;
  std::optional<Orientation> orientation_;
  ScalerPtr scaler_{sws_alloc_context()};
};

}  // namespace saccade::media
