#include "saccade/counting/sampling/region.h"

#include <cmath>

namespace saccade::sampling {
namespace {

// In shorter sides of the frame. Objects are placed by their feet, so more of them lies above.
constexpr double kMargin = 0.33;
constexpr double kMarginAbove = 0.36;
constexpr double kObjectMargin = 0.15;  // in its own sizes

// The focus reaches as far from the gates as the largest of these, so that an object is seen twice before it gets
// there.
constexpr double kFocusPixels = 24;    // as the detector sees them
constexpr double kFocusLengths = 0.8;  // of the usual object
constexpr Seconds kApproach = 0.4s;
constexpr double kUncrispFocusFactor = 3;  // tracks need longer to be sure of
constexpr double kUsualLearning = 0.05;
constexpr double kLeastMovingSpeed = 0.3;  // in its own sizes a second

// In shorter sides too. A blob that is shorter, or reaches less far out, is more often a few cars than a bus.
constexpr double kLongObject = 0.5, kLongOverhang = 0.25;
constexpr Seconds kLongObjectMemory = 1.5s;

constexpr Seconds kPeriod = 30s;
constexpr int kInputStep = 32;

/// Widens `low` to `high` evenly to a multiple of `step`, within 0 to `limit`.
void widen(double& low, double& high, double step, double limit) {
  const double span = std::min(std::ceil((high - low) / step - 0.25) * step, limit);
  low = std::clamp((low + high - span) / 2, 0.0, limit - span);
  high = low + span;
}

}  // namespace

Region::Region(const StreamSpec& stream) : frame_(stream.frame), gates_(Box::of(frame_)), least_(gates_) {
  const events::Site& site = stream.site;
  if (!stream.whole_frame && site.gates() > 0) {
    for (const events::Line& line : site.lines) lines_.push_back({line.from.in(frame_), line.to.in(frame_)});
    for (const events::Zone& zone : site.zones) areas_.push_back(in_pixels(zone.corners, frame_));
    if (site.ground) areas_.push_back(in_pixels(site.ground->corners, frame_));
    Box bounds{HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    const auto include = [&](Point corner) { bounds = hull(bounds, Box::around(corner, 0, 0)); };
    for (const auto& line : lines_) std::ranges::for_each(line, include);
    for (const Polygon& area : areas_) std::ranges::for_each(area, include);
    gates_ = bounds;
    least_ = bounds.grown(kMargin * frame_.shorter());
    least_.top = bounds.top - kMarginAbove * frame_.shorter();
    least_ = intersection(least_, Box::of(frame_));
  }
  needed_.fill(long_objects_ = gates_);
}

Box Region::focus(const View& view) const {
  if (usual_length_ == 0) return view.box;
  const double pixel = 1.0 * view.box.size().shorter() / view.shorter_side;
  const double reach =
      std::max({kFocusPixels * pixel, kFocusLengths * usual_length_, usual_speed_ * kApproach.count()});
  return gates_.grown(view.is_crisp() ? reach : kUncrispFocusFactor * reach);
}

double Region::distance(Point place) const {
  double least = lines_.empty() && areas_.empty() ? 0 : HUGE_VAL;
  for (const auto& [from, to] : lines_) least = std::min(least, distance_to_segment(place, from, to));
  for (const Polygon& area : areas_) least = std::min(least, std::max(0.0, -depth_in(area, place)));
  return least;
}

void Region::forget(Seconds now) {
  if (now - long_objects_seen_ > kLongObjectMemory) long_objects_ = gates_;
  if (now - period_start_ < kPeriod) return;
  needed_ = {gates_, needed_[0]};
  period_start_ = now;
}

void Region::follow(Seconds now, std::span<const Detection> blobs) {
  forget(now);
  const Box usual = hull(least_, hull(needed_[0], needed_[1]));
  const Box far = usual.grown(kLongOverhang * frame_.shorter());
  for (const Detection& blob : blobs) {
    const double length = std::max(blob.box.width(), blob.box.height());
    if (intersection(blob.box, least_).empty() || coverage(blob.box, far) == 1 ||
        length < kLongObject * frame_.shorter())
      continue;
    long_objects_ = hull(long_objects_, blob.box);
    long_objects_seen_ = now;
  }
}

void Region::fit(Seconds now, const Box& object, Point velocity) {
  forget(now);
  if (distance(object.foot()) > 0.5 * object.scale()) return;
  needed_[0] = hull(needed_[0], object.grown(kObjectMargin * object.scale()));
  if (length(velocity) < kLeastMovingSpeed * object.scale()) return;
  const double learning = usual_length_ > 0 ? kUsualLearning : 1;
  usual_speed_ += learning * (length(velocity) - usual_speed_);
  usual_length_ += learning * (std::max(object.width(), object.height()) - usual_length_);
}

Box Region::box() const {
  return intersection(hull(hull(least_, long_objects_), hull(needed_[0], needed_[1])), Box::of(frame_));
}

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
