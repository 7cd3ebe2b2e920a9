#pragma once

#include <cmath>
#include <optional>
#include <span>

#include "saccade/counting/live/load_forecast.h"

namespace saccade::live {

/// Keeps the cameras within what the machine can do. It sets one limit on the effort of each, so the costliest are
/// lowered first and the cheap ones not at all.
class Governor {
 public:
  enum class State { kFine, kLowering, kDropping };
  enum class Mode {
    kForecast,  ///< As soon as the cameras choose more than will fit; and as kReact, for what it cannot foresee.
    kReact,     ///< Once packets wait.
    kWait,      ///< Only once frames are dropped.
  };
  static constexpr Seconds kPeriod = 0.2s;

  explicit Governor(Mode mode = Mode::kForecast) : mode_(mode) {}

  /// Every kPeriod. `busy` is the share of the CPUs, or of the inference workers if that is more, which was in use.
  void update(std::span<const CameraLoad> live_cameras, const Usage& usage, double busy, bool dropped);

  [[nodiscard]] double most_effort() const { return std::min(reacted_, forecast_); }
  struct Summary {
    State state = State::kFine;
    double busy = 0;
    std::optional<int> room;  ///< How many more cameras like the present ones would fit, once that has been measured.
  };
  [[nodiscard]] Summary summary() const { return {state(), busy_.value(), room()}; }

 private:
  void react(bool strained, double costliest, Seconds period);
  void measure(size_t cameras, double busy, Seconds period);
  [[nodiscard]] State state() const;
  [[nodiscard]] std::optional<int> room() const;

  Mode mode_;
  LoadForecast load_;
  std::map<std::string, Seconds> delays_;  ///< By camera, the latest.
  double reacted_ = HUGE_VAL, forecast_ = HUGE_VAL;
  Seconds strained_{}, limited_{};   ///< For how long it has been so.
  Seconds lowering_{}, dropping_{};  ///< For how long each state will still be told.
  size_t cameras_ = 0;
  Seconds measured_{}, busy_time_{};  ///< In this second.
  forecast::Ewma busy_{0.3};
  forecast::Ewma busy_each_{0.02};
  forecast::CostModel swings_;  ///< Of the same, second by second.
};

}  // namespace saccade::live
