#include "saccade/live/governor.h"

#include "saccade/adapt/configuration.h"

namespace saccade::live {
namespace {

constexpr Seconds kBehind = 60ms;
constexpr double kLeastEffort = adapt::Configuration{240, 2}.effort();  // below this, decoding is all the cost
constexpr double kFullEffort = adapt::Configuration{720, 30}.effort();
constexpr double kCut = 0.7;
constexpr double kRelief = 1.15;
constexpr int kToldFor = 15;
// Traffic comes in bursts, and a CPU slows when the other half of its core is busy.
constexpr double kUsable = 0.7;
constexpr int kMeasuringSeconds = 5;

}  // namespace

void Governor::update(std::span<const Load> live_cameras, double busy, bool dropped) {
  Seconds delay{};
  double dearest = 0;
  for (const Load& camera : live_cameras) {
    delay += camera.standing_delay / live_cameras.size();
    dearest = std::max(dearest, camera.effort);
  }
  strained_ = delay > kBehind || dropped ? strained_ + 1 : 0;
  // One bad second may be a model being compiled.
  if (strained_ > 1) most_effort_ = std::max(kCut * std::min(most_effort_, dearest), kLeastEffort);
  if (strained_ == 0) most_effort_ = most_effort_ < kFullEffort ? kRelief * most_effort_ : HUGE_VAL;
  lowering_ = strained_ > 1 ? kToldFor : std::max(lowering_ - 1, 0);
  dropping_ = dropped ? kToldFor : std::max(dropping_ - 1, 0);

  busy_.add(busy);
  cameras_ = live_cameras.size();
  if (cameras_ > 0) busy_each_.add(busy / cameras_);
}

Governor::State Governor::state() const {
  return dropping_ > 0 ? State::kDropping : lowering_ > 0 ? State::kLowering : State::kFine;
}

std::optional<int> Governor::room() const {
  if (cameras_ == 0 || busy_each_.samples() < kMeasuringSeconds) return std::nullopt;
  const double fit = state() == State::kFine ? kUsable / std::max(busy_each_.value(), 1e-3) : 0;
  return static_cast<int>(std::max(fit - cameras_, 0.0));
}

}  // namespace saccade::live
