#include "saccade/media/timeline.h"

#include <algorithm>

namespace saccade::media {

PacketTimeline::Placement PacketTimeline::place(Seconds stamp, bool may_be_early) {
  if (!latest_stamp_) {
    latest_stamp_ = stamp;
    shift_ = -stamp;
    return {shift_};
  }
  const Seconds advance = stamp - *latest_stamp_;
  Seconds jump{};
  const Seconds before = latest_time_;
  if (advance > longest_gap_ || advance < (may_be_early ? -longest_gap_ : -2 * step_)) {
    jump = advance - step_;
    latest_stamp_ = stamp;
    latest_time_ += step_;
    shift_ = latest_time_ - stamp;
  } else if (advance > 0s) {
    latest_stamp_ = stamp;
    // After repeats, time may be ahead of the stamps; it then runs slow until they catch up.
    latest_time_ = std::max(stamp + shift_, latest_time_ + std::min(step_, advance / 2));
  } else if (may_be_early) {
    return {shift_};
  } else {
    latest_time_ += step_;
  }
  return {latest_time_ - stamp, jump, latest_time_ - before - step_};
}

Seconds FrameClock::next(std::optional<Seconds> stamp, Seconds duration) {
  Seconds time = latest_ ? *latest_ + latest_duration_ : 0s;
  if (stamp && !origin_) origin_ = *stamp - time;
  if (stamp && (!latest_ || *stamp - *origin_ > *latest_)) {
    time = *stamp - *origin_;
  } else {
    trusted_ = false;
    if (stamp && *latest_ - (*stamp - *origin_) < 4 * duration) time -= latest_duration_ / 2;  // let stamps catch up
  }
  latest_ = time;
  latest_duration_ = duration;
  return time;
}

}  // namespace saccade::media
