#include <algorithm>
#include <cmath>

#include "saccade/base/error.h"
#include "saccade/image/frame_scaler.h"
#include "saccade/inference/face_finder.h"

namespace saccade::inference {
namespace {

/// Where a crop lies in the frame: its centre, and the step from one of its rows to the next.
struct FaceCrop {
  Point centre;
  Point down;

  [[nodiscard]] Point in_frame(Point from_centre) const {
    return centre + Point{down.y, -down.x} * from_centre.x + down * from_centre.y;
  }
};

// The line from the eyes to the mouth keeps its length and direction as a head turns aside; that between the eyes,
// as it nods.
FaceCrop plan_face_crop(const Face& face, int rows, double extent) {
  const auto& [left_eye, right_eye, nose, mouth_left, mouth_right] = face.landmarks;
  const Point eyes = lerp(left_eye, right_eye, 0.5);
  const Point mouth = lerp(mouth_left, mouth_right, 0.5);
  const Point eye_line = right_eye - left_eye;
  const Point downward = mouth - eyes + Point{-eye_line.y, eye_line.x};
  const double features = std::max(length(mouth - eyes), length(eye_line));
  if (!std::isfinite(length(downward)) || length(downward) == 0) throw Error("the face's landmarks span no area");
  return {lerp(eyes, mouth, 0.3), downward / length(downward) * (extent * features / rows)};
}

/// `place` is in pixels from the centre of the first.
uint32_t pixel_between(std::span<const uint32_t> pixels, Size size, Point place) {
  const double x = std::clamp(place.x, 0.0, size.width - 1.0);
  const double y = std::clamp(place.y, 0.0, size.height - 1.0);
  const auto left = static_cast<int>(x), top = static_cast<int>(y);
  const int right = std::min(left + 1, size.width - 1), bottom = std::min(top + 1, size.height - 1);
  uint32_t blend = 0xFF000000;
  for (const uint32_t shift : {0U, 8U, 16U}) {
    const auto along = [&](int row) {
      const auto at = [&](int column) -> double { return (pixels[row * size.width + column] >> shift) & 0xFFU; };
      return std::lerp(at(left), at(right), x - left);
    };
    blend |= static_cast<uint32_t>(std::lround(std::lerp(along(top), along(bottom), y - top))) << shift;
  }
  return blend;
}

}  // namespace

// The surroundings are first scaled to the crop's own density, so that turning them skips no pixels.
std::vector<uint32_t> aligned_face(const Frame& frame, const Face& face, Size size, double extent) {
  if (size.shorter() < 1) throw Error("a face cannot be cropped to {}x{}", size.width, size.height);
  const FaceCrop crop = plan_face_crop(face, size.height, extent);
  const Point half = Box::of(size).centre();
  const double reach = 2 * length(half) * length(crop.down);
  const Box region = intersection(Box::around(crop.centre, reach, reach), Box::of(frame.size));
  if (region.empty()) throw Error("the face lies outside the frame");
  const auto dense = [&](double side) { return static_cast<int>(std::ceil(side / length(crop.down))); };
  const Size patch{dense(region.width()), dense(region.height())};
  std::vector<uint32_t> surroundings(patch.area());
  image::FrameScaler().render(frame, patch, surroundings, region);

  std::vector<uint32_t> pixels;
  pixels.reserve(size.area());
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Point at = crop.in_frame(Point{x + 0.5, y + 0.5} - half);
      pixels.push_back(pixel_between(surroundings, patch,
                                     {(at.x - region.left) / region.width() * patch.width - 0.5,
                                      (at.y - region.top) / region.height() * patch.height - 0.5}));
    }
  }
  return pixels;
}

}  // namespace saccade::inference
