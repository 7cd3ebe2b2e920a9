#include "saccade/enhance/integrator.h"

#include "saccade/image/image.h"

namespace saccade::enhance {
namespace {

Point normal_of(Point axis) { return Point{-axis.y, axis.x} / length(axis); }

}  // namespace

Integrator::Integrator(int side, float memory, const MarkerGeometry& geometry)
    : side_(side), memory_(memory), millimetre_(geometry.millimetre), means_({side, side}), samples_({side, side}) {}

// A balloon is foreshortened along its axis only.
Point Integrator::in_frame(Point on_canvas, const MarkerPair& markers) const {
  const Point offset = on_canvas - Point{1, 1} * ((side_ - 1) / 2.0);
  return markers.middle() + markers.axis() * (dot(offset, axis_) / dot(axis_, axis_)) +
         normal_of(markers.axis()) * (dot(offset, normal_of(axis_)) / scale_);
}

Point Integrator::on_canvas(Point point, Point first, Point second) const {
  const Point axis = second - first, offset = point - (first + second) / 2;
  return Point{1, 1} * ((side_ - 1) / 2.0) + axis_ * (dot(offset, axis) / dot(axis, axis)) +
         normal_of(axis_) * (dot(offset, normal_of(axis)) * scale_);
}

void Integrator::add(const Plane& plane, float gain, const MarkerPair& markers, const XrayKernels& kernels,
                     graph::Stripes& stripes) {
  if (scale_ == 0) {
    scale_ = side_ / span_for(markers.distance());
    axis_ = markers.axis() * scale_;
  }
  // Without its level, a frame that covers only part of the canvas leaves no seam.
  constexpr int kProbes = 64;
  double level = 0;
  for (int i = 0; i < kProbes; ++i) {
    const Point at = lerp(markers.first.centre, markers.second.centre, (i + 0.5) / kProbes);
    level += 1.0 * wide_row(plane, std::lround(at.y))[std::lround(at.x)] / kProbes;
  }
  const Point corner = in_frame({0, 0}, markers);
  const Point across = in_frame({1, 0}, markers) - corner, down = in_frame({0, 1}, markers) - corner;
  stripes.over(side_, [&](int top, int end) {
    for (int y = top; y < end; ++y) {
      const Point start = corner + down * y;
      const SamplingLine line(start.x, start.y, across.x, across.y, gain, -gain * level);
      kernels.integrate_row(plane, line, memory_, side_, means_.row(y), samples_.row(y));
    }
  });
}

}  // namespace saccade::enhance
