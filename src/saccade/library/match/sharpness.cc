#include "saccade/library/match/sharpness.h"

#include "saccade/image/image_ops.h"

namespace saccade::match {
namespace {

/// The logarithms of the energy in two octaves, over that of a coarser one, which takes contrast out.
struct BandEnergy {
  double fine = 0, middle = 0;
};

Box picture_area(const FrameSample& sample) {
  const Size size = sample.frames.front().size;
  return sample.window.stretched(size.width, size.height);
}

/// In the middle `share` of each side. `scale` is this file's pixels to one of the smaller file's.
BandEnergy band_energy(const FrameSample& sample, double share, double scale) {
  constexpr double kMostScale = 3;  // finer detail than that adds only work
  const Box whole = picture_area(sample);
  // On whole pixels, since resampling would blur it.
  const Point corner = whole.centre() - Point{whole.width(), whole.height()} * (share / 2);
  const Box region = Box::of(scaled(whole.size(), share)).moved({std::floor(corner.x), std::floor(corner.y)});
  const double rendered_scale = std::min(scale, kMostScale);
  const Size size = scaled(region.size(), rendered_scale / scale);
  double fine = 1, middle = 1, coarse = 1;
  for (const Frame& frame : sample.frames) {
    const Image<float> image = image::luma_of(image::rendered(frame, size, region)).cast<float>();
    const Image<float> once = image::blurred(image, 0.8 * rendered_scale),
                       twice = image::blurred(image, 1.6 * rendered_scale);
    fine += (image - once).square().sum();
    middle += (once - twice).square().sum();
    coarse += (twice - image::blurred(image, 3.2 * rendered_scale)).square().sum();
  }
  return {std::log(fine / coarse), std::log(middle / coarse)};
}

}  // namespace

bool is_softer(const FrameSample& larger, const FrameSample& smaller) {
  constexpr double kMostSide = 256;  // of the part that is measured, in the smaller's pixels
  // Enlargements of sharp pictures mostly lose more than this. Compression alone gives a smaller copy up to 0.03.
  constexpr double kLeastFineLoss = 0.08, kLeastMiddleLoss = 0.06;
  const double side = picture_area(smaller).scale(), share = std::min(0.6, kMostSide / side);
  const BandEnergy large = band_energy(larger, share, picture_area(larger).scale() / side);
  const BandEnergy small = band_energy(smaller, share, 1);
  const double middle_loss = small.middle - large.middle;
  return middle_loss > kLeastMiddleLoss || (middle_loss > 0 && small.fine - large.fine > kLeastFineLoss);
}

}  // namespace saccade::match
