#pragma once

#include <optional>

#include "saccade/base/time.h"

namespace saccade::media {

/// Mends the timestamps of packets, in decoding order: a clock that jumps is spliced so that time runs on by
/// one step, and a stamp that repeats is moved on by one step.
class PacketTimeline {
 public:
  /// `step` is the usual time between frames. A gap over `longest_gap` is taken for a jump of the clock.
  PacketTimeline(Seconds step, Seconds longest_gap) : step_(step), longest_gap_(longest_gap) {}

  struct Placement {
    Seconds shift{};  ///< To add to the packet's stamps.
    Seconds jump{};   ///< What was spliced out just before this packet.
    Seconds gap{};    ///< Time without frames that was kept there.
  };

  /// `may_be_early`: the packet may be shown before earlier packets are, as a B-frame is.
  Placement place(Seconds stamp, bool may_be_early);

 private:
  Seconds step_;
  Seconds longest_gap_;
  Seconds shift_{};
  std::optional<Seconds> latest_stamp_;
  Seconds latest_time_{};
};

/// Times decoded frames, in display order: from zero and strictly rising, whatever their stamps say.
class FrameClock {
 public:
  Seconds next(std::optional<Seconds> stamp, Seconds duration);

  /// The stamp of time zero.
  [[nodiscard]] std::optional<Seconds> origin() const { return origin_; }
  /// Whether every frame so far had a usable stamp, so that frames can be passed over without losing time.
  [[nodiscard]] bool trusted() const { return trusted_; }

 private:
  std::optional<Seconds> origin_;
  std::optional<Seconds> latest_;
  Seconds latest_duration_{};
  bool trusted_ = true;
};

}  // namespace saccade::media
