#include "saccade/counting/live/governor.h"

namespace saccade::live {
namespace {

constexpr Seconds kBehind = 60ms;
constexpr Seconds kPatience = 0.5s;            // less may be a model being compiled
constexpr double kCut = 0.45, kRelief = 1.15;  // in a second; a queue takes a while to show either
constexpr Seconds kToldAfter = 1.5s, kToldFor = 15s;
constexpr double kUsable = 0.8;      // a CPU slows when the other half of its core is busy
constexpr double kBusySecond = 0.9;  // the quantile that must fit
constexpr double kUnmeasuredBurst = 0.2;
constexpr int kMeasuringSeconds = 5;

}  // namespace

void Governor::update(std::span<const CameraLoad> live_cameras, const Usage& usage, double busy, bool dropped) {
  const auto former = std::exchange(delays_, {});
  Seconds delay{};
  double costliest = 0, most_wished = 0;
  for (const CameraLoad& camera : live_cameras) {
    const Seconds own = camera.least_delay.value_or(former.contains(camera.camera) ? former.at(camera.camera) : 0s);
    delay += (delays_[camera.camera] = own) / live_cameras.size();
    costliest = std::max(costliest, camera.configuration.effort());
    most_wished = std::max(most_wished, camera.wish.effort());
  }
  dropping_ = dropped ? kToldFor : dropping_ - usage.period;
  // Frames are dropped in batches, a second or so apart.
  react((mode_ != Mode::kWait && delay > kBehind) || dropping_ > kToldFor - 1s, costliest, usage.period);
  if (mode_ == Mode::kForecast) {
    load_.observe(live_cameras, usage);
    forecast_ = load_.most_effort(live_cameras, usage, strained_ > 0s ? delay : 0s);
  }
  limited_ = strained_ > 0s || forecast_ < most_wished ? limited_ + usage.period : 0s;
  lowering_ = limited_ > kToldAfter ? kToldFor : lowering_ - usage.period;
  measure(live_cameras.size(), busy, usage.period);
}

void Governor::react(bool strained, double costliest, Seconds period) {
  strained_ = strained ? strained_ + period : 0s;
  if (strained_ > kPatience)
    reacted_ = std::max(std::pow(kCut, period / 1s) * std::min(reacted_, costliest), kLeastEffort);
  if (!strained) reacted_ = reacted_ < kFullEffort ? std::pow(kRelief, period / 1s) * reacted_ : HUGE_VAL;
}

void Governor::measure(size_t cameras, double busy, Seconds period) {
  cameras_ = cameras;
  busy_time_ += busy * period;
  measured_ += period;
  if (measured_ < 1s - kPeriod / 2) return;
  const double mean = std::exchange(busy_time_, 0s) / std::exchange(measured_, 0s);
  busy_.add(mean);
  if (cameras_ == 0) return;
  busy_each_.add(mean / cameras_);
  swings_.observe({mean / cameras_});
}

Governor::State Governor::state() const {
  return dropping_ > 0s ? State::kDropping : lowering_ > 0s ? State::kLowering : State::kFine;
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
