#include "saccade/library/match/graphics.h"

#include "saccade/image/pixel_frame.h"

namespace saccade::match {
namespace {

/// At this size a thin line is still apart from the picture around it.
constexpr double kWorkingArea = 640 * 360;

/// A colour that a camera seldom gives: pure white, or one channel full and another empty.
bool is_ink(uint32_t pixel) {
  constexpr unsigned kNearlyFull = 222, kVivid = 190;
  const auto [least, most] = std::minmax({pixel >> 16U & 255U, pixel >> 8U & 255U, pixel & 255U});
  return least >= kNearlyFull || most - least >= kVivid;
}

Image<uint8_t> covered_pixels(std::span<const Frame> samples, Size size) {
  constexpr int kCodingNoise = 14;      // grey levels by which a graphic varies
  constexpr double kMostSteady = 0.45;  // with more of the picture steady, it is the camera that stands still
  Image<uint8_t> darkest = Image<uint8_t>::Constant(size.height, size.width, 255), brightest = 0 * darkest;
  Image<int> inked = Image<int>::Zero(size.height, size.width);
  for (const Frame& frame : samples) {
    const Image<uint32_t> colour = image::rendered(frame, size);
    const Image<uint8_t> luma = image::luma_of(colour);
    darkest = darkest.min(luma);
    brightest = brightest.max(luma);
    inked += colour.unaryExpr([](uint32_t pixel) { return is_ink(pixel) ? 1 : 0; });
  }
  const Image<float> steady = (brightest - darkest <= kCodingNoise).cast<float>();
  const Image<float> ink = (4 * inked >= 3 * static_cast<int>(samples.size())).cast<float>();
  // A graphic's rim is blended with the picture, so it is widened.
  constexpr float kRimSigma = 1, kRimLevel = 0.12F;
  return (image::blurred(steady.mean() <= kMostSteady ? steady.max(ink) : ink, kRimSigma) > kRimLevel).cast<uint8_t>();
}

}  // namespace

std::optional<Graphics> Graphics::find(std::span<const Frame> samples) {
  constexpr double kLeastShare = 0.02, kMostShare = 0.65;
  const Size whole = samples.front().size;
  const Image<uint8_t> covered =
      covered_pixels(samples, scaled(whole, std::min(1.0, std::sqrt(kWorkingArea / whole.area()))));
  const double share = covered.cast<double>().mean();
  return share >= kLeastShare && share <= kMostShare ? std::optional(Graphics(covered)) : std::nullopt;
}

Graphics::Graphics(const Image<uint8_t>& covered) : size_(size_of(covered)) {
  // Breadth first from the clear pixels.
  std::vector<int> source(covered.size(), -1), queue;
  for (int at = 0; at < covered.size(); ++at) {
    if (covered(at) == 0) queue.push_back(source[at] = at);
  }
  for (size_t next = 0; next < queue.size(); ++next) {
    const int at = queue[next], x = at % size_.width;
    for (const int beside :
         {x > 0 ? at - 1 : -1, x + 1 < size_.width ? at + 1 : -1, at - size_.width, at + size_.width}) {
      if (beside < 0 || beside >= covered.size() || source[beside] >= 0) continue;
      fills_.emplace_back(beside, source[beside] = source[at]);
      queue.push_back(beside);
    }
  }
  constexpr double kThumbnailPixel = 1.0 / 40;  // of the picture's mean side
  constexpr float kMostOfIt = 0.55F;
  const double sigma = kThumbnailPixel * std::sqrt(size_.area());
  broad_ = (image::blurred(covered.cast<float>(), sigma) > kMostOfIt).cast<uint8_t>();
}

Frame Graphics::painted_out(const Frame& frame) const {
  Image<uint32_t> colour = image::rendered(frame, size_);
  for (const auto& [covered, clear] : fills_) colour(covered) = colour(clear);
  Frame result = image::frame_of_pixels(pixels_of(colour), size_);
  result.time = frame.time;
  return result;
}

}  // namespace saccade::match
