#pragma once

#include <deque>
#include <optional>

#include "saccade/base/time.h"

namespace saccade::live {

/// Decides between a camera's main stream and its substream, from the resolutions that have been wanted of late.
class StreamChoice {
 public:
  void note(Seconds now, int wanted_side);
  /// `sub_side` is the substream's shorter side, once it is known.
  [[nodiscard]] bool prefers_substream(bool on_substream, std::optional<int> sub_side) const;
  /// The next switch, or attempt at one, must wait.
  void hold(Seconds time);

 private:
  static constexpr Seconds kWindow = 15s;

  std::deque<int> wanted_;  ///< The most in each second.
  Seconds now_{};
  Seconds second_end_{};
  Seconds switched_{};
  Seconds held_until_ = kWindow;
};

}  // namespace saccade::live
