#include "saccade/counting/events/coarse_check.h"

#include <algorithm>

namespace saccade::events {
namespace {

constexpr Seconds kPause = 0.35s;
constexpr Seconds kPauseAfterFailure = 10s;
constexpr int kEnough = 12;
constexpr int kMostMissed = 1;  // any detector misses a few in single frames, which the tracker bridges

}  // namespace

bool CoarseCheck::is_due(Seconds now, std::span<const Box> usual) const {
  return now >= due_ && std::ranges::any_of(usual, [&](const Box& box) { return is_at_a_line(box, lines_, frame_); });
}

bool CoarseCheck::compare(Seconds now, std::span<const Box> usual, std::span<const Box> coarser) {
  for (const Box& object : usual) {
    if (!is_at_a_line(object, lines_, frame_)) continue;
    ++(std::ranges::any_of(coarser, [&](const Box& box) { return overlap(object, box) > 0.4; }) ? found_ : missed_);
  }
  const bool failed = missed_ > kMostMissed;
  const bool passed = !failed && found_ >= kEnough;
  due_ = now + (failed ? kPauseAfterFailure : kPause);
  if (failed || passed) found_ = missed_ = 0;
  return passed;
}

}  // namespace saccade::events
