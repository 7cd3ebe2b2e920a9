#pragma once

#include <optional>

#include "saccade/base/time.h"

namespace saccade::media {

/// Times a camera's packets, in decoding order. Their stamps set the spacing, since networks deliver in bursts.
/// Their arrivals stand in for stamps that are missing, repeat or jump, and correct a clock that runs at a wrong pace.
class LiveTimeline {
 public:
  /// `may_be_early`: the packet may be shown before earlier packets are, as a B-frame is.
  Seconds place(std::optional<Seconds> stamp, Seconds arrival, bool may_be_early);

 private:
  struct Reading {
    Seconds arrival{};
    Seconds time{};

    [[nodiscard]] Seconds lag() const { return arrival - time; }
  };

  void check_pace();

  std::optional<Reading> latest_;
  std::optional<Seconds> latest_stamp_;
  double pace_ = 1;  ///< Real seconds in a second of the stamps.
  Seconds window_start_{};
  std::optional<Reading> promptest_, promptest_before_;  ///< In this window, and the last.
  double suspected_pace_ = 1;
};

}  // namespace saccade::media
