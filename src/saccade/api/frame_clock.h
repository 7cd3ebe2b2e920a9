#pragma once

#include <cmath>
#include <optional>

#include "saccade/base/error.h"
#include "saccade/base/time.h"

namespace saccade::api {

/// Times and numbers the frames that a caller pushes, from the first.
class FrameClock {
 public:
  explicit FrameClock(double frames_per_second) : step_(1s / frames_per_second) {
    if (!(frames_per_second >= 0.001 && frames_per_second <= 1000))
      throw UsageError("the frames a second, {}, are not from 0.001 to 1000", frames_per_second);
  }

  /// The next frame's time, which the caller may have `stated` by any clock. Throws UsageError.
  [[nodiscard]] Seconds next(std::optional<Seconds> stated) const {
    if (ended_) throw UsageError("the stream has been finished, so no frame can follow");
    if (stated && !std::isfinite(stated->count())) throw UsageError("a frame's time is {}", stated->count());
    if (frames_ == 0) return 0s;
    if (!stated) return last_stated_ + (frames_ - last_stated_frame_) * step_;
    const Seconds time = *stated - origin_;
    if (time <= now_ || time > now_ + 24h) {
      throw UsageError("a frame's time, {} s, must be after the last one's, {} s, and within a day of it",
                       stated->count(), (origin_ + now_).count());
    }
    return time;
  }
  /// The same, and moves on to that frame.
  Seconds advance(std::optional<Seconds> stated) {
    now_ = next(stated);
    if (stated && frames_ == 0) origin_ = *stated;
    if (stated) std::tie(last_stated_, last_stated_frame_) = std::pair(now_, frames_);
    ++frames_;
    return now_;
  }
  /// False if it had ended before.
  bool end() { return !std::exchange(ended_, true); }

  [[nodiscard]] Seconds now() const { return now_; }
  [[nodiscard]] Seconds step() const { return step_; }
  [[nodiscard]] int64_t frames() const { return frames_; }

 private:
  Seconds step_;
  Seconds origin_{}, now_{};
  Seconds last_stated_{};  ///< Unstated times count from it, so that no rounding adds up.
  int64_t last_stated_frame_ = 0;
  int64_t frames_ = 0;
  bool ended_ = false;
};

}  // namespace saccade::api
