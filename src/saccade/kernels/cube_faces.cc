#include "saccade/kernels/cube_faces.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>

#include "saccade/base/error.h"

namespace saccade::kernels {
namespace {

constexpr int kLargestCubeSide = 4096;
constexpr uint64_t kWholePixel = 256;

int checked_cube_side(int side) {
  if (side < 1 || side > kLargestCubeSide) {
    throw Error("a view's side must be from 1 to {} pixels, not {}", kLargestCubeSide, side);
  }
  return side;
}

uint64_t two_pixels(const uint32_t* left) {
  static_assert(std::endian::native == std::endian::little);
  uint64_t pair = 0;
  std::memcpy(&pair, left, sizeof pair);
  return pair;
}

/// Blends bytes 0 and 2 of four pixels at once, each in a 16-bit lane. They come out as bytes 1 and 3.
uint32_t blend_even_bytes(uint64_t upper_pair, uint64_t lower_pair, uint64_t across, uint64_t down) {
  constexpr uint64_t kLanes = 0x00FF'00FF'00FF'00FF;
  constexpr uint64_t kHalves = 0x0080'0080'0080'0080;
  const uint64_t pair = (upper_pair & kLanes) * (kWholePixel - down) + (lower_pair & kLanes) * down + kHalves;
  // The upper half of this product is the sum of the two pixels, each times its weight.
  return (((pair >> 8U) & kLanes) * ((kWholePixel - across) << 32U | across) + kHalves) >> 32U;
}

}  // namespace

CubeFaces::CubeFaces(std::vector<Heading> headings, int side)
    : view_{checked_cube_side(side), side},
      panorama_{4 * side, 2 * side},
      stride_(panorama_.width + 1),
      plans_(headings.size()),
      pixels_(stride_ * (panorama_.height + 1)) {
  std::ranges::transform(headings, plans_.begin(), [&](Heading heading) { return plan_view(heading); });
}

std::vector<CubeFaces::Tap> CubeFaces::plan_view(Heading heading) const {
  using std::numbers::pi;
  if (!std::isfinite(heading.yaw_degrees + heading.pitch_degrees)) throw Error("a view's heading must be finite");
  const double sine = std::sin(heading.pitch_degrees * pi / 180);
  const double cosine = std::cos(heading.pitch_degrees * pi / 180);
  std::vector<Tap> taps;
  taps.reserve(view_.area());
  for (int row = 0; row < view_.height; ++row) {
    const double above_centre = 1 - (2.0 * row + 1) / view_.height;
    const double up = sine + above_centre * cosine;
    const double ahead = cosine - above_centre * sine;
    for (int column = 0; column < view_.width; ++column) {
      const double right = (2.0 * column + 1) / view_.width - 1;
      const double turns =
          0.5 + heading.yaw_degrees / 360 + std::atan2(right, ahead) / (2 * pi) - 0.5 / panorama_.width;
      const double latitude = std::atan2(up, std::sqrt(right * right + ahead * ahead));
      const double x = (turns - std::floor(turns)) * panorama_.width;
      const double y = std::clamp((0.5 - latitude / pi) * panorama_.height - 0.5, 0.0, panorama_.height - 1.0);
      const auto fine_x = static_cast<size_t>(std::lround(x * kWholePixel));
      const auto fine_y = static_cast<size_t>(std::lround(y * kWholePixel));
      taps.push_back({static_cast<uint32_t>(fine_y / kWholePixel * stride_ + fine_x / kWholePixel % panorama_.width),
                      static_cast<uint16_t>(fine_x % kWholePixel), static_cast<uint16_t>(fine_y % kWholePixel)});
    }
  }
  return taps;
}

void CubeFaces::load_panorama(const Frame& equirectangular) {
  scaler_.render(equirectangular, panorama_, pixels_);
  // Spreads the rows in place, last first, and ends each with its own first pixel: the panorama wraps around.
  const size_t width = panorama_.width;
  for (size_t y = panorama_.height; y-- > 0;) {
    uint32_t* row = &pixels_[y * stride_];
    std::memmove(row, &pixels_[y * width], width * sizeof(uint32_t));
    row[width] = row[0];
  }
}

Frame CubeFaces::sample(const std::vector<Tap>& taps) const {
  const size_t area = view_.area();
  const auto planes = std::make_shared_for_overwrite<uint8_t[]>(3 * area);
  // Locals, since a byte that is written might be any member for all that the compiler knows.
  const uint32_t* upper_rows = pixels_.data();
  const uint32_t* lower_rows = upper_rows + stride_;
  uint8_t* red = planes.get();
  for (const Tap tap : taps) {
    const uint64_t upper = two_pixels(upper_rows + tap.offset);
    const uint64_t lower = two_pixels(lower_rows + tap.offset);
    const uint32_t red_and_blue = blend_even_bytes(upper, lower, tap.across, tap.down);
    red[0] = red_and_blue >> 24U;
    red[area] = blend_even_bytes(upper >> 8U, lower >> 8U, tap.across, tap.down) >> 8U;
    red[2 * area] = red_and_blue >> 8U;
    ++red;
  }
  Frame view{.size = view_, .pixels = planes};
  for (size_t c = 0; c < 3; ++c) view.planes[c] = {planes.get() + c * area, view_.width, view_};
  return view;
}

std::vector<Frame> CubeFaces::project(const Frame& equirectangular) {
  load_panorama(equirectangular);
  std::vector<Frame> views;
  views.reserve(plans_.size());
  for (const std::vector<Tap>& taps : plans_) {
    Frame& view = views.emplace_back(sample(taps));
    view.time = equirectangular.time;
    view.duration = equirectangular.duration;
    view.index = equirectangular.index;
  }
  return views;
}

}  // namespace saccade::kernels
