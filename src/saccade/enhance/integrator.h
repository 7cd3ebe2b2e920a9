#pragma once

#include "saccade/enhance/marker_pair.h"

namespace saccade::enhance {

/// Temporal integration: the mean of frames that are moved, turned and stretched so that their markers coincide. The
/// stent stays sharp, while noise and the anatomy that slides past it fade.
class Integrator {
 public:
  /// The canvas is square. It forgets frames over about `memory` of them.
  Integrator(int side, float memory, const MarkerGeometry& geometry);

  /// The first pair sets the view, in which the balloon lies as it did then.
  void add(const Plane& plane, float gain, const MarkerPair& markers, const XrayKernels& kernels,
           graph::Stripes& stripes);

  /// Where a point of a frame with these markers falls on the canvas. After add().
  [[nodiscard]] Point on_canvas(Point point, Point first, Point second) const;
  /// The side of the view in pixels of the frames, for markers this far apart.
  [[nodiscard]] double span_for(double distance) const { return 1.25 * distance + 8 * millimetre_; }
  /// Canvas pixels in a millimetre. After add().
  [[nodiscard]] double millimetre() const { return millimetre_ * scale_; }
  [[nodiscard]] const RegionImage& means() const { return means_; }

 private:
  [[nodiscard]] Point in_frame(Point on_canvas, const MarkerPair& markers) const;

  int side_;
  float memory_;
  double millimetre_;
  Point axis_;  ///< From marker to marker, on the canvas.
  double scale_ = 0;
  RegionImage means_, samples_;
};

}  // namespace saccade::enhance
