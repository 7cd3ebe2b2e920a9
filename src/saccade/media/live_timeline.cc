#include "saccade/media/live_timeline.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace saccade::media {
namespace {

constexpr Seconds kLeastStep = 1ms;
constexpr Seconds kJump = 1.5s;
constexpr Seconds kWindow = 4s;
constexpr double kWrongPace = 1.15;

}  // namespace

Seconds LiveTimeline::place(std::optional<Seconds> stamp, Seconds arrival, bool may_be_early) {
  const Seconds advance = stamp && latest_stamp_ ? (*stamp - *latest_stamp_) * pace_ : 0s;
  if (may_be_early && advance <= -kLeastStep && advance > -kJump) return latest_->time + advance;
  Seconds time{};
  if (latest_) {
    const Seconds waited = arrival - latest_->arrival;
    time = latest_->time + (advance >= kLeastStep && advance < waited + kJump ? advance : std::max(waited, kLeastStep));
  }
  latest_ = {arrival, time};
  latest_stamp_ = stamp;
  check_pace();
  return time;
}

// Stalls and bursts delay some packets, but only a wrong clock makes the promptest of each window drift on and on.
void LiveTimeline::check_pace() {
  if (promptest_ && latest_->arrival - window_start_ > kWindow) {
    const std::optional<Reading> before = std::exchange(promptest_before_, promptest_);
    const bool judged = before && promptest_->arrival - before->arrival > kWindow / 2;
    const double pace = judged ? (promptest_->arrival - before->arrival) / (promptest_->time - before->time) : 1;
    const auto differs = [](double ratio) { return std::abs(std::log(ratio)) > std::log(kWrongPace); };
    if (differs(pace) && differs(suspected_pace_) && !differs(pace / suspected_pace_)) {
      pace_ = std::clamp(pace_ * pace, 1e-3, 1e3);
      promptest_before_.reset();
    }
    suspected_pace_ = pace;
    promptest_.reset();
  }
  if (!promptest_) window_start_ = latest_->arrival;
  if (!promptest_ || latest_->lag() < promptest_->lag()) promptest_ = latest_;
}

}  // namespace saccade::media
