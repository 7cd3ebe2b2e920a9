#pragma once

#include "saccade/base/detection.h"
#include "saccade/counting/tracking/observation.h"

namespace saccade::events {

struct Event {
  enum class Kind {
    kObject,    ///< A track proved to be moving.
    kCrossing,  ///< Of line `gate`.
    kEnter,     ///< Zone `gate`.
    kLeave,     ///< Zone `gate`, after `dwell`.
    kMovement,  ///< Came in by `gate` and left by `exit_gate`; timed at its entry.
    kSpeed,     ///< Passed over the calibrated ground at `speed_kmh`.
  };

  Kind kind = Kind::kObject;
  Seconds time{};
  tracking::TrackId track = 0;
  int label = 0;
  size_t gate = 0;
  size_t exit_gate = 0;
  bool forward = false;
  Seconds dwell{};
  double speed_kmh = 0;
  double speed_spread_kmh = 0;
  bool speeding = false;  ///< Over the limit by more than the spread.

  [[nodiscard]] bool is_arrival() const { return kind == Kind::kCrossing || kind == Kind::kEnter; }
};

}  // namespace saccade::events
