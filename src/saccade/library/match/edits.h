#pragma once

// What was done to one copy of a picture or video, seen from another.

#include <optional>
#include <string>
#include <vector>

#include "saccade/base/frame.h"

namespace saccade::match {

/// One moment in both.
struct FrameComparison {
  Frame own;
  std::vector<Frame> others;  ///< A few from around that time, of which the most alike is used.
};

/// The part of each that they share, in its own pixels.
struct SharedPart {
  Box own, other;
  bool mirrored = false;
};

struct Edits {
  /// A small part that differs throughout.
  struct Mark {
    enum class Side { kOwn, kOther, kUnknown };
    Side side = Side::kUnknown;  ///< The one that has a watermark there.
    std::string place;           ///< Such as "top right".
  };
  std::optional<Mark> mark;
  bool subtitles = false;          ///< Either has some that the other lacks.
  std::vector<Seconds> differing;  ///< The moments at which subtitles or anything but the mark differ.
  bool recoloured = false;
  /// How much of each one's finest detail the other has too. It is about 1 where the other is its source.
  struct Detail {
    double own_held = 0, other_held = 0;
  };
  Detail at_smaller_size, at_larger_size;
};

Edits find_edits(std::span<const FrameComparison> moments, const SharedPart& part);

}  // namespace saccade::match
