#pragma once

#include <cstdint>
#include <string>

#include "saccade/base/time.h"

namespace saccade::shots {

/// "01:02:03.456".
std::string millisecond_text(Seconds time);

/// An editor's timeline for a video, and its SMPTE timecodes.
class Timebase {
 public:
  /// `rate` is the video's. `stated` is its first frame's timecode, if it has one, which also settles drop-frame.
  Timebase(double rate, const std::string& stated);

  /// The video's if that is whole, or 1000/1001 of whole, and at most 60. Else the nearest such, after halving.
  [[nodiscard]] double rate() const { return rate_; }
  [[nodiscard]] bool drops_frames() const { return dropped_ > 0; }
  [[nodiscard]] int64_t first_frame() const { return first_frame_; }
  [[nodiscard]] int64_t frames_in(Seconds time) const;
  /// "01:02:03:04", or "01:02:03;04" with drop-frame. It wraps at 24 hours.
  [[nodiscard]] std::string text(int64_t frame) const;

 private:
  double rate_;
  int nominal_;
  int dropped_ = 0;  ///< Numbers left out of each minute but every tenth.
  int64_t first_frame_ = 0;
};

}  // namespace saccade::shots
