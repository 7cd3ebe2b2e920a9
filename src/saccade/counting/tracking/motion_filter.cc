#include "saccade/counting/tracking/motion_filter.h"

#include <cmath>

namespace saccade::tracking {
namespace {

enum : uint8_t { kX, kY, kWidth, kHeight };

double square(double x) { return x * x; }

// Standard deviations. Those of position are in box sizes, and those of size are shares of it.
constexpr double kCentreJitter = 0.08;
constexpr double kSizeJitter = 0.12;
constexpr double kCutSizeJitter = 0.35;
constexpr double kWander = 0.35;        // of velocity, after a second
constexpr double kSteering = 0.45;      // of velocity as a share of itself, after moving one size
constexpr double kSizeWander = 0.15;    // of size and of growth, after a second
constexpr double kGrowthPerSize = 0.1;  // of size, after moving one size
constexpr double kSizeWeight = 0.7;     // width and height err together, so they are less than two witnesses

}  // namespace

void MotionFilter::Axis::predict(double step, double noise) {
  value += rate * step;
  value_variance += step * (2 * covariance + step * (rate_variance + step * noise / 3));
  covariance += step * (rate_variance + step * noise / 2);
  rate_variance += step * noise;
}

void MotionFilter::Axis::correct(double seen, double variance) {
  const double total = value_variance + variance;
  const double surprise = (seen - value) / total;
  value += value_variance * surprise;
  rate += covariance * surprise;
  rate_variance -= covariance * covariance / total;
  covariance *= variance / total;
  value_variance *= variance / total;
}

MotionFilter::MotionFilter(const Box& box, const Motion& prior) {
  const double growth_variance = square(kGrowthPerSize * prior.velocity_error / box.scale());
  axes_[kX] = {box.centre().x, prior.velocity.x, square(kCentreJitter * box.width()), 0, square(prior.velocity_error)};
  axes_[kY] = {box.centre().y, prior.velocity.y, square(kCentreJitter * box.height()), 0, square(prior.velocity_error)};
  axes_[kWidth] = {std::log(box.width()), prior.growth, square(kSizeJitter), 0, growth_variance};
  axes_[kHeight] = {std::log(box.height()), prior.growth, square(kSizeJitter), 0, growth_variance};
}

void MotionFilter::predict(Seconds step) {
  const Motion now = motion();
  const double scale = box().scale();
  const double pace = std::min(length(now.velocity) / scale, 50.0);  // in its own sizes a second
  // A pinhole camera shows an object at depth z moving at 1/z² and sized 1/z.
  const double nearing = 1 / std::clamp(1 - now.growth * step.count(), 0.6, 2.0);
  const double steering = square(kSteering) * pace * pace * pace;
  for (const int axis : {kX, kY}) {
    axes_[axis].rate *= nearing;
    axes_[axis].predict(step.count(), square(scale) * (square(kWander) + steering));
    axes_[axis].rate *= nearing;
  }
  for (const int axis : {kWidth, kHeight}) {
    const double before = axes_[axis].value;
    axes_[axis].predict(step.count(), square(kSizeWander) + square(kGrowthPerSize) * steering);
    axes_[axis].value = std::clamp(axes_[axis].value, before - 1, before + 1);
    axes_[axis].value_variance += square(kSizeWander) * step.count() * (1 + pace);  // turning changes the outline
    axes_[axis].rate *= nearing;
  }
}

void MotionFilter::hold() {
  for (Axis& axis : axes_) axis.rate = 0;
}

std::array<MotionFilter::Reading, 4> MotionFilter::read(const Measurement& seen) const {
  const Box& box = seen.box;
  const Box expected = this->box();
  // A box that changes size, as when part of the object is hidden, also has its centre displaced.
  const auto centre_variance = [](double side, double expected_side) {
    return square(kCentreJitter * expected_side) +
           square(0.3 * std::min(std::abs(side - expected_side), expected_side));
  };
  return {{{box.centre().x, centre_variance(box.width(), expected.width())},
           {box.centre().y, centre_variance(box.height(), expected.height())},
           {std::log(box.width()), square(seen.width_cut || width_cut_ ? kCutSizeJitter : kSizeJitter)},
           {std::log(box.height()), square(seen.height_cut || height_cut_ ? kCutSizeJitter : kSizeJitter)}}};
}

double MotionFilter::log_likelihood(const Measurement& seen) const {
  const std::array<Reading, 4> readings = read(seen);
  std::array<double, 4> variance{};
  std::array<double, 4> distance{};
  for (size_t i = 0; i < 4; ++i) {
    variance[i] = axes_[i].value_variance + readings[i].variance;
    distance[i] = square(readings[i].value - axes_[i].value) / variance[i];
  }
  const double surprise = distance[kX] + distance[kY] + kSizeWeight * (distance[kWidth] + distance[kHeight]);
  return -surprise / 2 - std::log(std::sqrt(variance[kX] * variance[kY]) / box().area());
}

void MotionFilter::correct(const Measurement& seen) {
  const std::array<Reading, 4> readings = read(seen);
  for (size_t i = 0; i < 4; ++i) {
    const bool cut = i == kWidth ? seen.width_cut || width_cut_ : i == kHeight && (seen.height_cut || height_cut_);
    if (cut) {
      axes_[i].value = readings[i].value;  // sliding into view is not growth
    } else {
      axes_[i].correct(readings[i].value, readings[i].variance);
    }
  }
  width_cut_ = seen.width_cut;
  height_cut_ = seen.height_cut;
}

Box MotionFilter::box() const {
  return Box::around({axes_[kX].value, axes_[kY].value}, std::exp(axes_[kWidth].value), std::exp(axes_[kHeight].value));
}

Motion MotionFilter::motion() const {
  return {{axes_[kX].rate, axes_[kY].rate},
          (axes_[kWidth].rate + axes_[kHeight].rate) / 2,
          std::sqrt((axes_[kX].rate_variance + axes_[kY].rate_variance) / 2)};
}

double MotionFilter::spread() const { return std::sqrt((axes_[kX].value_variance + axes_[kY].value_variance) / 2); }

Box MotionFilter::search_area() const { return box().grown(6 * spread() + box().scale() / 2); }

}  // namespace saccade::tracking
