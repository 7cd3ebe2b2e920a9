#pragma once

#include <vector>

#include "saccade/enhance/graph/stripes.h"
#include "saccade/enhance/xray_kernels.h"
#include "saccade/image/image.h"

namespace saccade::enhance {

/// Whole pixels of a frame.
struct Region {
  int left = 0, top = 0;
  Size size;

  [[nodiscard]] Point corner() const { return {1.0 * left, 1.0 * top}; }
};

/// A float image of a region that moves from frame to frame, in rows that are aligned and padded for the kernels.
/// Rows and columns count from the region's corner. Throughout this module, pixels' centres are whole numbers.
class RegionImage {
 public:
  /// Holds any region of such a frame without allocating again.
  explicit RegionImage(Size frame) : buffer_(Image<float>::Zero(frame.height + 2, stride_for(frame.width))) {
    constexpr size_t kLine = 64;
    first_ = (kLine - reinterpret_cast<uintptr_t>(buffer_.data()) % kLine) % kLine / sizeof(float);
    cover({.size = frame});
  }

  void cover(const Region& region) {
    region_ = region;
    stride_ = stride_for(region.size.width);
  }
  [[nodiscard]] const Region& region() const { return region_; }
  [[nodiscard]] ptrdiff_t stride() const { return stride_; }
  float* row(ptrdiff_t y) { return buffer_.data() + first_ + y * stride_; }
  [[nodiscard]] const float* row(ptrdiff_t y) const { return buffer_.data() + first_ + y * stride_; }

  /// Bilinear, at a point of the frame. Beyond the region, its edge is repeated.
  [[nodiscard]] float at(Point point) const;

  /// With a block to spare, which a row's last vector may run into.
  static ptrdiff_t stride_for(int width) { return (width + kXrayBlock - 1) / kXrayBlock * kXrayBlock + kXrayBlock; }

 private:
  Image<float> buffer_;  ///< With a row to spare for the alignment, and one for reads past the end.
  size_t first_ = 0;
  Region region_;
  ptrdiff_t stride_ = 0;
};

/// Fills the image's region with the plane times `gain`, under a Gaussian of deviation `blur`.
void smooth(const Plane& plane, float gain, double blur, const XrayKernels& kernels, graph::Stripes& stripes,
            RegionImage& image);

/// What the deviation of normal noise would be if its magnitudes had this median. Reorders them.
float robust_deviation(std::vector<float>& magnitudes);

}  // namespace saccade::enhance
