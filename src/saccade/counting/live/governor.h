#pragma once

#include <cmath>
#include <optional>
#include <span>

#include "saccade/base/time.h"
#include "saccade/forecast/cost_model.h"

namespace saccade::live {

/// Keeps the cameras within what the machine can do. It sets one limit on the effort of each, so the costliest are
/// lowered first and the cheap ones not at all.
class Governor {
 public:
  enum class State { kFine, kLowering, kDropping };

  struct Load {
    Seconds standing_delay{};
    double effort = 0;
  };
  /// Once a second. `busy` is the share of the CPUs, or of the inference workers if that is more, which was in use.
  void update(std::span<const Load> live_cameras, double busy, bool dropped);

  [[nodiscard]] double most_effort() const { return most_effort_; }
  [[nodiscard]] State state() const;
  [[nodiscard]] double busy() const { return busy_.value(); }
  /// How many more cameras like the present ones would fit. Nothing until that has been measured.
  [[nodiscard]] std::optional<int> room() const;

 private:
  double most_effort_ = HUGE_VAL;
  int strained_ = 0;  ///< Seconds in a row.
  int lowering_ = 0;  ///< Seconds for which each state will still be told.
  int dropping_ = 0;
  size_t cameras_ = 0;
  forecast::Ewma busy_{0.3};
  forecast::Ewma busy_each_{0.02};
  forecast::CostModel swings_;  ///< Of the same, second by second.
};

}  // namespace saccade::live
