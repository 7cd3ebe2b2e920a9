#pragma once

#include <algorithm>
#include <cmath>
#include <compare>
#include <span>
#include <vector>

namespace saccade {

struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] size_t area() const { return static_cast<size_t>(width) * static_cast<size_t>(height); }
  [[nodiscard]] int shorter() const { return std::min(width, height); }
  auto operator<=>(const Size&) const = default;
};

/// `size` times `factor`, rounded, and at least one pixel each way.
Size scaled(Size size, double factor);

/// The largest size with the shape of `size` that fits in `limit`.
Size fit_within(Size size, Size limit);

/// A position or an offset in pixels of the frame as displayed; y grows downward.
struct Point {
  double x = 0;
  double y = 0;

  friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
  friend Point operator*(Point a, double factor) { return {a.x * factor, a.y * factor}; }
  friend Point operator/(Point a, double divisor) { return {a.x / divisor, a.y / divisor}; }
  bool operator==(const Point&) const = default;
};

inline double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
/// Positive when `b` points to the right hand of someone walking along `a`.
inline double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }
inline double length(Point a) { return std::sqrt(dot(a, a)); }
inline Point lerp(Point a, Point b, double share) { return a + (b - a) * share; }

/// A position as users give it: 0 to 1 across and down the frame.
struct UnitPoint {
  double x = 0;
  double y = 0;

  [[nodiscard]] Point in(Size frame) const { return {x * frame.width, y * frame.height}; }
  bool operator==(const UnitPoint&) const = default;
};

/// A rectangle in pixels of the frame as displayed.
struct Box {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;

  static Box around(Point centre, double width, double height) {
    return {centre.x - width / 2, centre.y - height / 2, centre.x + width / 2, centre.y + height / 2};
  }
  static Box of(Size frame) { return {0, 0, static_cast<double>(frame.width), static_cast<double>(frame.height)}; }

  [[nodiscard]] double width() const { return right - left; }
  [[nodiscard]] double height() const { return bottom - top; }
  [[nodiscard]] Size size() const {
    return {static_cast<int>(std::lround(width())), static_cast<int>(std::lround(height()))};
  }
  [[nodiscard]] bool empty() const { return !(right > left && bottom > top); }
  [[nodiscard]] double area() const { return empty() ? 0 : width() * height(); }
  /// The side of a square of the same area: the yardstick for an object's motion and jitter.
  [[nodiscard]] double scale() const { return std::sqrt(area()); }
  [[nodiscard]] Point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
  /// Where the object stands.
  [[nodiscard]] Point foot() const { return {(left + right) / 2, bottom}; }
  [[nodiscard]] Box moved(Point by) const { return {left + by.x, top + by.y, right + by.x, bottom + by.y}; }
  [[nodiscard]] Box stretched(double across, double down) const {
    return {left * across, top * down, right * across, bottom * down};
  }
  [[nodiscard]] Box grown(double by) const { return {left - by, top - by, right + by, bottom + by}; }
  [[nodiscard]] bool contains(Point p) const { return p.x >= left && p.x <= right && p.y >= top && p.y <= bottom; }
  bool operator==(const Box&) const = default;
};

inline Box intersection(const Box& a, const Box& b) {
  return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right), std::min(a.bottom, b.bottom)};
}

inline Box hull(const Box& a, const Box& b) {
  return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right), std::max(a.bottom, b.bottom)};
}

/// Intersection over union.
inline double overlap(const Box& a, const Box& b) {
  const double shared = intersection(a, b).area();
  return shared > 0 ? shared / (a.area() + b.area() - shared) : 0;
}

/// The share of `inner` that lies in `outer`.
inline double coverage(const Box& inner, const Box& outer) {
  return inner.empty() ? 0 : intersection(inner, outer).area() / inner.area();
}

/// The share of the smaller box that lies in the other.
inline double nesting(const Box& a, const Box& b) { return std::max(coverage(a, b), coverage(b, a)); }

inline Box lerp(const Box& a, const Box& b, double share) {
  return {std::lerp(a.left, b.left, share), std::lerp(a.top, b.top, share), std::lerp(a.right, b.right, share),
          std::lerp(a.bottom, b.bottom, share)};
}

using Polygon = std::vector<Point>;

Polygon in_pixels(std::span<const UnitPoint> corners, Size frame);

double distance_to_segment(Point p, Point from, Point to);

/// Distance to the outline: positive inside the polygon, negative outside.
double depth_in(std::span<const Point> polygon, Point p);

/// Whether the outline encloses an area without crossing itself.
bool is_simple(std::span<const Point> polygon);

}  // namespace saccade
