#pragma once

#include "saccade/match/viewer.h"
#include "saccade/match/warp.h"

namespace saccade::match {

/// A whole picture, borders and all, at a size at which text can be read.
struct CloseUp {
  Picture picture;
  Box window;  ///< What its thumbnail shows, from 0 to 1.

  static CloseUp of(const Frame& frame);
  /// A quarter turn clockwise.
  [[nodiscard]] CloseUp turned() const { return {picture.turned(), match::turned(window)}; }
};

/// Whether two pictures whose thumbnails are alike under `warp` agree in every detail, as two screenshots of one
/// program or two frames of a burst do not. A photo's corners may differ, since watermarks lie there.
bool agree_in_detail(const CloseUp& query, const CloseUp& candidate, const Warp& warp);

}  // namespace saccade::match
