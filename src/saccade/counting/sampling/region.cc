#include "saccade/counting/sampling/region.h"

#include <cmath>

namespace saccade::sampling {
namespace {

// In shorter sides of the frame. Objects are placed by their feet, so more of them lies above.
constexpr double kMargin = 0.33;
constexpr double kMarginAbove = 0.36;
constexpr double kObjectMargin = 0.15;  // in its own sizes
constexpr Seconds kPeriod = 30s;
constexpr int kInputStep = 32;

/// Widens `low` to `high` evenly to a multiple of `step`, within 0 to `limit`.
void widen(double& low, double& high, double step, double limit) {
  const double span = std::min(std::ceil((high - low) / step - 0.25) * step, limit);
  low = std::clamp((low + high - span) / 2, 0.0, limit - span);
  high = low + span;
}

}  // namespace

Region::Region(const StreamSpec& stream) : frame_(stream.frame), least_(Box::of(frame_)) {
  const events::Site& site = stream.site;
  if (!stream.whole_frame && site.gates() > 0) {
    for (const events::Line& line : site.lines) lines_.push_back({line.from.in(frame_), line.to.in(frame_)});
    for (const events::Zone& zone : site.zones) areas_.push_back(in_pixels(zone.corners, frame_));
    if (site.ground) areas_.push_back(in_pixels(site.ground->corners, frame_));
    Box bounds{HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    const auto include = [&](Point corner) { bounds = hull(bounds, Box::around(corner, 0, 0)); };
    for (const auto& line : lines_) std::ranges::for_each(line, include);
    for (const Polygon& area : areas_) std::ranges::for_each(area, include);
    least_ = bounds.grown(kMargin * frame_.shorter());
    least_.top = bounds.top - kMarginAbove * frame_.shorter();
  }
  needed_.fill(least_);
}

double Region::distance(Point place) const {
  double least = lines_.empty() && areas_.empty() ? 0 : HUGE_VAL;
  for (const auto& [from, to] : lines_) least = std::min(least, distance_to_segment(place, from, to));
  for (const Polygon& area : areas_) least = std::min(least, std::max(0.0, -depth_in(area, place)));
  return least;
}

void Region::fit(Seconds now, const Box& object) {
  if (distance(object.foot()) > 0.5 * object.scale()) return;
  if (now - period_start_ > kPeriod) {
    needed_ = {least_, needed_[0]};
    period_start_ = now;
  }
  needed_[0] = hull(needed_[0], object.grown(kObjectMargin * object.scale()));
}

Box Region::box() const { return intersection(hull(needed_[0], needed_[1]), Box::of(frame_)); }

View Region::view(const inference::Detector& detector, int shorter_side) const {
  const View whole{Box::of(frame_), shorter_side};
  const Size seen = detector.seen_size(frame_, shorter_side);
  if (seen == detector.seen_size(frame_, kInputStep)) return whole;  // a model with one size gains nothing
  const double scale = 1.0 * seen.width / frame_.width;
  Box part = box();
  widen(part.left, part.right, kInputStep / scale, frame_.width);
  widen(part.top, part.bottom, kInputStep / scale, frame_.height);
  if (part.empty() || part.area() > 0.9 * whole.box.area()) return whole;
  return {part, static_cast<int>(std::lround(scale * std::min(part.width(), part.height())))};
}

}  // namespace saccade::sampling
