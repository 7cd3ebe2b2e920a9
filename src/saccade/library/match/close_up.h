#pragma once

#include "saccade/base/frame.h"
#include "saccade/library/match/warp.h"

namespace saccade::match {

/// A whole picture, borders and all, at a size at which text can be read.
struct CloseUp {
  Picture picture;
  Box window;  ///< What its thumbnail shows, from 0 to 1.

  static CloseUp of(const Frame& frame, const Box& window);
  /// A quarter turn clockwise.
  [[nodiscard]] CloseUp turned() const { return {picture.turned(), match::turned(window)}; }
};

/// What may differ: a photo's corners, where watermarks lie; in a video, also what is cropped, and the subtitles'
/// place.
enum class Leeway { kPicture, kVideo };

/// Whether two pictures whose thumbnails are alike under `warp` agree in every detail, as two screenshots of one
/// program or two frames of a burst do not.
bool agree_in_detail(const CloseUp& query, const CloseUp& candidate, const Warp& warp, Leeway leeway);

}  // namespace saccade::match
