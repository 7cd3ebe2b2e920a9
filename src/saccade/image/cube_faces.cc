#include "saccade/image/cube_faces.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

#include "saccade/base/error.h"

namespace saccade::image {
namespace {

constexpr int kLargestCubeSide = 4096;
constexpr size_t kWholePixel = 256;

int checked_cube_side(int side) {
  if (side < 1 || side > kLargestCubeSide) {
    throw Error("a view's side must be from 1 to {} pixels, not {}", kLargestCubeSide, side);
  }
  return side;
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

WarpPlan CubeFaces::plan_view(Heading heading) const {
  using std::numbers::pi;
  if (!std::isfinite(heading.yaw_degrees + heading.pitch_degrees)) throw Error("a view's heading must be finite");
  const double sine = std::sin(heading.pitch_degrees * pi / 180);
  const double cosine = std::cos(heading.pitch_degrees * pi / 180);
  WarpPlan plan;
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
      plan.offsets.push_back(fine_y / kWholePixel * stride_ + fine_x / kWholePixel % panorama_.width);
      plan.across.push_back(fine_x % kWholePixel);
      plan.down.push_back(fine_y % kWholePixel);
    }
  }
  return plan;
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

Frame CubeFaces::sample(const WarpPlan& plan) const {
  const size_t area = view_.area();
  const auto planes = std::make_shared_for_overwrite<uint8_t[]>(3 * area);
  warp(pixels_.data(), stride_, plan, {planes.get(), planes.get() + area, planes.get() + 2 * area});
  Frame view{.size = view_, .pixels = planes};
  for (size_t c = 0; c < 3; ++c) view.planes[c] = {planes.get() + c * area, view_.width, view_};
  return view;
}

std::vector<Frame> CubeFaces::project(const Frame& equirectangular) {
  load_panorama(equirectangular);
  std::vector<Frame> views;
  views.reserve(plans_.size());
  for (const WarpPlan& plan : plans_) {
    Frame& view = views.emplace_back(sample(plan));
    view.time = equirectangular.time;
    view.duration = equirectangular.duration;
    view.index = equirectangular.index;
  }
  return views;
}

}  // namespace saccade::image
