#pragma once

#include <algorithm>

#include "saccade/inference/heads.h"

// For tests of the built-in detector's network.
namespace saccade::testing {

/// A grey road with drawn cars, which differ from its background.
inline inference::Tensor road_input(Size size, std::span<const Box> cars) {
  inference::Tensor input = inference::Tensor::zeros({1, 4, size.height, size.width});
  for (size_t pixel = 0; pixel < size.area(); ++pixel) {
    const size_t row = pixel / size.width;
    const Point at{1.0 * (pixel % size.width), 1.0 * row};
    std::array<float, 4> colour{110, 110, 110, 64};
    for (const Box& car : cars) {
      if (!car.contains(at)) continue;
      const double x = std::abs(at.x - car.centre().x) / car.width(), y = (at.y - car.top) / car.height();
      const bool dark = (y > 0.12 && y < 0.42 && x < 0.33) || (y > 0.85 && x > 0.25);  // the window and the wheels
      if (y > 0.4 || x < 0.4)
        colour = dark ? std::array<float, 4>{30, 25, 25, 255} : std::array<float, 4>{230, 225, 225, 255};
    }
    for (size_t plane = 0; plane < 4; ++plane) input.values[plane * size.area() + pixel] = colour[plane];
  }
  return input;
}

/// Whether each of the objects has a confident one of a StagedDetector's boxes, and nothing else has.
inline bool shows_just(const inference::Tensor& boxes, std::span<const Box> objects) {
  const std::vector<Detection> found = inference::suppress_duplicates(
      inference::read_boxes(boxes, {inference::Head::kFixedCamera, {}, 7, {0, 1, 2, 3, 4, 5, 6}, 0.5}), true);
  const auto is_found = [&](const Box& object) {
    return std::ranges::any_of(found, [&](const Detection& one) { return overlap(one.box, object) > 0.7; });
  };
  const auto is_real = [&](const Detection& one) {
    return std::ranges::any_of(objects, [&](const Box& object) { return nesting(one.box, object) > 0.8; });
  };
  return std::ranges::all_of(objects, is_found) && std::ranges::all_of(found, is_real);
}

}  // namespace saccade::testing
