#include "saccade/counting/live/stream_choice.h"

#include <algorithm>

namespace saccade::live {

void StreamChoice::note(Seconds now, int wanted_side) {
  now_ = now;
  if (now >= second_end_) {
    second_end_ = now + 1s;
    wanted_.push_back(0);
    if (wanted_.size() > kWindow / 1s) wanted_.pop_front();
  }
  wanted_.back() = std::max(wanted_.back(), wanted_side);
}

void StreamChoice::hold(Seconds time) {
  switched_ = now_;
  held_until_ = now_ + time;
}

bool StreamChoice::prefers_substream(bool on_substream, std::optional<int> sub_side) const {
  if (now_ < held_until_) return on_substream;
  // Only the main stream can show that objects have become too small.
  constexpr Seconds kLongestUnchecked = 10min;
  if (on_substream && now_ - switched_ > kLongestUnchecked) return false;
  const auto short_of = std::ranges::count_if(wanted_, [&](int side) { return side > sub_side.value_or(side); });
  return short_of <= (on_substream ? 0.5 : 0.15) * wanted_.size();
}

}  // namespace saccade::live
