#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

// Bilinear sampling at places worked out beforehand. The vector form has a plain twin that tests hold it to.
namespace saccade::image {

/// For each output pixel: the top left of the four source pixels around its place, and how far past it the place is.
struct WarpPlan {
  std::vector<uint32_t> offsets;
  std::vector<uint8_t> across, down;  ///< In 256ths of a pixel.
};

/// From 0xAARRGGBB pixels in rows of `stride`, to planes of R, G and B. All four pixels are read whatever their weight.
void warp(const uint32_t* source, size_t stride, const WarpPlan& plan, std::array<uint8_t*, 3> planes);
void warp_plain(const uint32_t* source, size_t stride, const WarpPlan& plan, std::array<uint8_t*, 3> planes);

}  // namespace saccade::image
