#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <span>

#include "saccade/base/geometry.h"

namespace saccade::signs {

/// Samples by row and column.
template <class Sample>
using Raster = Eigen::Array<Sample, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Bytes = Raster<uint8_t>;
using Floats = Raster<float>;

/// Loops over so many samples of local arrays are turned into vector code even at -O2.
inline constexpr size_t kBlock = 32;

template <class Sample>
Size size_of(const Raster<Sample>& raster) {
  return {static_cast<int>(raster.cols()), static_cast<int>(raster.rows())};
}

template <class Sample>
std::span<Sample> samples_of(Raster<Sample>& raster) {
  return {raster.data(), static_cast<size_t>(raster.size())};
}

/// The size at which a frame is looked at. The limit on area bounds the work on a panorama.
inline Size working_size(Size frame, int lines) {
  return scaled(frame, std::min({1.0, 1.0 * lines / frame.shorter(), 2.0 * lines / std::sqrt(frame.area())}));
}

}  // namespace saccade::signs
