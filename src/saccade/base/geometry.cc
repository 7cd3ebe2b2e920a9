#include "saccade/base/geometry.h"

#include <limits>

namespace saccade {

Size scaled(Size size, double factor) {
  const auto side = [factor](int pixels) { return std::max(1, static_cast<int>(std::lround(pixels * factor))); };
  return {side(size.width), side(size.height)};
}

Size fit_within(Size size, Size limit) {
  return scaled(size, std::min(1.0 * limit.width / size.width, 1.0 * limit.height / size.height));
}

Polygon in_pixels(std::span<const UnitPoint> corners, Size frame) {
  Polygon polygon;
  for (const UnitPoint& corner : corners) polygon.push_back(corner.in(frame));
  return polygon;
}

double distance_to_segment(Point p, Point from, Point to) {
  const Point along = to - from;
  const double share = from == to ? 0 : std::clamp(dot(p - from, along) / dot(along, along), 0.0, 1.0);
  return length(p - lerp(from, to, share));
}

double depth_in(std::span<const Point> polygon, Point p) {
  bool inside = false;
  double nearest = std::numeric_limits<double>::infinity();
  Point from = polygon.back();
  for (const Point to : polygon) {
    if ((from.y > p.y) != (to.y > p.y) && p.x < lerp(from, to, (p.y - from.y) / (to.y - from.y)).x) inside = !inside;
    nearest = std::min(nearest, distance_to_segment(p, from, to));
    from = to;
  }
  return inside ? nearest : -nearest;
}

bool is_simple(std::span<const Point> polygon) {
  const auto corner = [&](size_t i) { return polygon[i % polygon.size()]; };
  const auto straddles = [](Point a, Point b, Point c, Point d) {
    return cross(b - a, c - a) * cross(b - a, d - a) < 0;
  };
  double twice_area = 0;
  for (size_t i = 0; i < polygon.size(); ++i) {
    twice_area += cross(corner(i), corner(i + 1));
    for (size_t j = i + 2; j < polygon.size(); ++j) {
      if (straddles(corner(i), corner(i + 1), corner(j), corner(j + 1)) &&
          straddles(corner(j), corner(j + 1), corner(i), corner(i + 1))) {
        return false;
      }
    }
  }
  return std::abs(twice_area) > 1e-9;
}

}  // namespace saccade
