#pragma once

#include "saccade/library/match/thumbnail_sequence.h"

namespace saccade::match {

/// A point that can be told again in an edited copy.
struct Landmark {
  UnitPoint place;
  uint32_t signs = 0;  ///< Of its whitened SIFT descriptor.

  /// The signs that a mirror flips.
  static constexpr uint32_t kHanded = 0xFFFF0000;
};

struct Keyframe {
  Seconds time{};
  std::vector<float> vector;  ///< Of unit length.
  std::vector<Landmark> landmarks;
};

/// What is compared of a video or picture, or of one direction in a 360-degree video. Borders are left out.
struct View {
  double aspect = 1;   ///< Width over height.
  Seconds duration{};  ///< Zero for a picture.
  ThumbnailSequence thumbnails;
  std::vector<Keyframe> keyframes;  ///< In order. Each is among the thumbnails.

  /// Only for a query: empty, or 255 where graphics hide the picture and else 0.
  Image<uint8_t> hidden;

  [[nodiscard]] bool is_picture() const { return thumbnails.count() == 1; }
};

}  // namespace saccade::match
