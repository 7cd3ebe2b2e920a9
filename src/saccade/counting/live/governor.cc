#include "saccade/counting/live/governor.h"

#include "saccade/counting/sampling/configuration.h"

namespace saccade::live {
namespace {

constexpr Seconds kBehind = 60ms;
constexpr double kLeastEffort = sampling::Configuration{240, 2}.effort();  // below this, decoding is all the cost
constexpr double kFullEffort = sampling::Configuration{720, 30}.effort();
constexpr double kCut = 0.7;
constexpr double kRelief = 1.15;
constexpr int kToldFor = 15;
constexpr double kUsable = 0.8;      // a CPU slows when the other half of its core is busy
constexpr double kBusySecond = 0.9;  // the quantile that must fit
constexpr double kUnmeasuredBurst = 0.2;
constexpr int kMeasuringSeconds = 5;

}  // namespace

void Governor::update(std::span<const Load> live_cameras, double busy, bool dropped) {
  Seconds delay{};
  double costliest = 0;
  for (const Load& camera : live_cameras) {
    delay += camera.standing_delay / live_cameras.size();
    costliest = std::max(costliest, camera.effort);
  }
  strained_ = delay > kBehind || dropped ? strained_ + 1 : 0;
  // One bad second may be a model being compiled.
  if (strained_ > 1) most_effort_ = std::max(kCut * std::min(most_effort_, costliest), kLeastEffort);
  if (strained_ == 0) most_effort_ = most_effort_ < kFullEffort ? kRelief * most_effort_ : HUGE_VAL;
  lowering_ = strained_ > 1 ? kToldFor : std::max(lowering_ - 1, 0);
  dropping_ = dropped ? kToldFor : std::max(dropping_ - 1, 0);

  busy_.add(busy);
  cameras_ = live_cameras.size();
  if (cameras_ == 0) return;
  busy_each_.add(busy / cameras_);
  swings_.observe({busy / cameras_});
}

Governor::State Governor::state() const {
  return dropping_ > 0 ? State::kDropping : lowering_ > 0 ? State::kLowering : State::kFine;
}

std::optional<int> Governor::room() const {
  if (cameras_ == 0 || busy_each_.samples() < kMeasuringSeconds) return std::nullopt;
  if (state() != State::kFine) return 0;
  const double each = std::max(busy_each_.value(), 1e-3);
  const double burst =
      swings_.fit().samples > 0 ? swings_.quantile(kBusySecond) / swings_.quantile(0.5) - 1 : kUnmeasuredBurst;
  // Cameras swing independently, so bursts grow with the root of their number: n + burst x sqrt(n x cameras) must fit.
  const double half = burst * std::sqrt(cameras_) / 2;
  const double fit = std::pow(std::sqrt(half * half + kUsable / each) - half, 2);
  return static_cast<int>(std::max(fit - cameras_, 0.0));
}

}  // namespace saccade::live
