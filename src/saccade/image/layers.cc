#include "saccade/image/layers.h"

#include <Eigen/Core>
#include <cstring>
#include <string_view>

namespace saccade::image {

std::optional<LayerKernels> best_layers([[maybe_unused]] bool at_any_speed) {
#ifdef __x86_64__
  if (const auto layers = bf16_layers()) return layers;
  // AVX-512 multiplies as many floats at once as AVX2 does integers.
  if (!at_any_speed && __builtin_cpu_supports("avx512f")) return std::nullopt;
  return int16_layers();
#else
  return portable_layers();
#endif
}

Half half_of(int number, const LayerKernels& layers) {
  using Eigen::numext::bit_cast;
  return layers.precision == std::string_view("bf16") ? bit_cast<Half>(Eigen::bfloat16(number))
                                                      : bit_cast<Half>(Eigen::half(number));
}

void upsample(const Half* input, Size size, Half* output) {
  for (int y = 0; y < 2 * size.height; ++y) {
    for (int x = 0; x < 2 * size.width; ++x, output += kSlabChannels) {
      std::memcpy(output, input + (y / 2 * size.width + x / 2) * kSlabChannels, kSlabChannels * sizeof(Half));
    }
  }
}

}  // namespace saccade::image
