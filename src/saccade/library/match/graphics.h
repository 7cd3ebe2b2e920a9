#pragma once

#include <optional>

#include "saccade/base/frame.h"
#include "saccade/image/image_ops.h"

namespace saccade::match {

/// Stickers, captions and rulings that lie over a video throughout, and how to paint them out.
class Graphics {
 public:
  /// From frames of one size, spread over the video. Nothing if they cover too little to matter, or nearly all.
  static std::optional<Graphics> find(std::span<const Frame> samples);

  /// A small copy in which each covered pixel has the colour of the nearest clear one.
  [[nodiscard]] Frame painted_out(const Frame& frame) const;
  /// 1 where they are too broad for that to give back the picture, else 0. It spans the whole frame.
  [[nodiscard]] const Image<uint8_t>& broad_parts() const { return broad_; }

 private:
  explicit Graphics(const Image<uint8_t>& covered);

  Size size_;
  std::vector<std::pair<int, int>> fills_;  ///< A covered pixel, and the one that it takes its colour from.
  Image<uint8_t> broad_;
};

}  // namespace saccade::match
