#pragma once

#include <span>
#include <vector>

#include "saccade/base/time.h"
#include "saccade/counting/events/site.h"

namespace saccade::events {

/// Learns whether a coarser resolution finds the same objects at the lines. The far end of a busy road is full of
/// small things, which call for more pixels although they are large enough by the time that they cross.
class CoarseCheck {
 public:
  CoarseCheck(const std::vector<Line>& lines, Size frame) : lines_(lines), frame_(frame) {}

  /// `usual` are the confident boxes of the ordinary detection.
  [[nodiscard]] bool is_due(Seconds now, std::span<const Box> usual) const;
  /// True once the coarser detections have found nearly all of enough objects. If they have not, it pauses.
  bool compare(Seconds now, std::span<const Box> usual, std::span<const Box> coarser);

 private:
  std::vector<Line> lines_;
  Size frame_;
  Seconds due_{};
  int found_ = 0;
  int missed_ = 0;
};

}  // namespace saccade::events
