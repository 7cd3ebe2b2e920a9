#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace saccade {

/// Your own pixels, with 8 bits a channel. They are read in place, and only during the call that is given them.
struct FrameView {
  /// The order of the channels. Alpha is ignored.
  enum class Format { kBgr, kRgb, kBgra, kRgba, kGrey };

  const std::uint8_t* data = nullptr;  ///< The first channel of the top left pixel.
  int width = 0, height = 0;
  Format format = Format::kBgr;
  /// In bytes, and of any sign. By default, pixels and rows follow one another without gaps.
  std::optional<std::ptrdiff_t> row_stride, pixel_stride;
  std::ptrdiff_t channel_stride = 1;
};

}  // namespace saccade
