#include "saccade/counting/events/speed.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>

namespace saccade::events {

GroundPlane::GroundPlane(const Ground& ground, Size frame) : frame_(frame) {
  const double a = ground.first_side_m;
  const double b = ground.second_side_m;
  area_m_ = Box{0, 0, a, b}.grown(1e-6);

  // Each of the two quadrilaterals is a projection of one standard one, whose corners are the axes and (1, 1, 1).
  const auto from_standard = [](const std::array<Point, 4>& p) -> Eigen::Matrix3d {
    Eigen::Matrix3d three;
    three << p[0].x, p[1].x, p[2].x, p[0].y, p[1].y, p[2].y, 1, 1, 1;
    return three * (three.inverse() * Eigen::Vector3d(p[3].x, p[3].y, 1)).asDiagonal();
  };
  std::array<Point, 4> seen;
  std::ranges::copy(in_pixels(ground.corners, frame), seen.begin());
  Eigen::Map<Eigen::Matrix<double, 3, 3, Eigen::RowMajor>>(homography_.data()) =
      from_standard({{{0, 0}, {a, 0}, {a, b}, {0, b}}}) * from_standard(seen).inverse();
}

std::optional<Point> GroundPlane::locate(const Box& box) const {
  const Box inner = Box::of(frame_).grown(-0.005 * frame_.shorter());
  if (box.left < inner.left || box.right > inner.right || box.bottom > inner.bottom)
    return std::nullopt;  // foot unseen
  const auto row = [&](size_t i) { return dot({homography_[i], homography_[i + 1]}, box.foot()) + homography_[i + 2]; };
  if (row(6) <= 0) return std::nullopt;  // above the horizon
  const Point place = Point{row(0), row(3)} / row(6);
  return area_m_.contains(place) ? std::optional(place) : std::nullopt;
}

void SpeedMeter::add(Seconds time, Point place_m) {
  constexpr size_t kMostSamples = 128;
  if (!samples_.empty() && time - samples_.back().first < spacing_) return;
  samples_.emplace_back(time, place_m);
  if (samples_.size() < kMostSamples) return;
  for (size_t i = 0; i < kMostSamples / 2; ++i) samples_[i] = samples_[2 * i];
  samples_.resize(kMostSamples / 2);
  spacing_ = (samples_.back().first - samples_.front().first) / samples_.size();
}

// The median over chords of up to a second: long enough to drown jitter, short enough to follow a bend.
std::optional<SpeedMeter::Reading> SpeedMeter::read() const {
  constexpr Seconds kShortest = 0.19s;
  const Seconds span = samples_.empty() ? 0s : samples_.back().first - samples_.front().first;
  if (span < kShortest || samples_.size() < 3) return std::nullopt;
  const Seconds chord = std::clamp<Seconds>(span / 2, kShortest, 1s);
  std::vector<double> speeds;
  auto end = samples_.begin();
  for (const auto& [time, place] : samples_) {
    while (end != samples_.end() && end->first - time < chord) ++end;
    if (end == samples_.end()) break;
    speeds.push_back(length(end->second - place) / (end->first - time).count());
  }
  std::ranges::sort(speeds);
  const double median = (speeds[speeds.size() / 2] + speeds[(speeds.size() - 1) / 2]) / 2;

  // Twice the standard error of a speed between two places, each as far off as a sample is from between its neighbours.
  constexpr double kLeastSpread = 0.03;  // of the speed: a box's bottom drifts along a vehicle as it passes
  double squares = 0;
  for (size_t i = 1; i + 1 < samples_.size(); ++i) {
    const auto& [before, from] = samples_[i - 1];
    const auto& [after, to] = samples_[i + 1];
    const Point off = samples_[i].second - lerp(from, to, (samples_[i].first - before) / (after - before));
    squares += dot(off, off) / 1.5;  // the neighbours' own errors add a half
  }
  const double error = std::sqrt(2 * squares / (samples_.size() - 2)) / span.count();
  return Reading{samples_.front().first + span / 2, 3.6 * median, 3.6 * std::hypot(2 * error, kLeastSpread * median)};
}

}  // namespace saccade::events
