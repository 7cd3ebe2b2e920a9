#include "saccade/media/decimator.h"

#include <algorithm>
#include <cmath>

namespace saccade::media {

int64_t Decimator::slot(Seconds time) const {
  const Seconds rounding = 0.4 * std::min(step_, 1s / *rate_);  // containers round stamps, some to milliseconds
  return static_cast<int64_t>(std::floor((time + rounding).count() * *rate_));
}

bool Decimator::is_spare(Seconds time) {
  if (!rate_) return false;
  // A slot's first frame is often a B-frame whose successor is decoded anyway. Being a little late saves it.
  const Seconds lateness = 0.25s / *rate_;
  const auto serves = [&](Seconds other) { return slot(other) == slot(time) && other <= time + lateness; };
  if (std::ranges::any_of(needed_, serves)) return true;
  constexpr size_t kDeepestReordering = 17;
  needed_.push_back(time);
  if (needed_.size() > kDeepestReordering) needed_.pop_front();
  return false;
}

bool Decimator::take(Seconds time) {
  if (rate_ && taken_ && slot(time) == slot(*taken_)) return false;
  taken_ = time;
  return true;
}

}  // namespace saccade::media
