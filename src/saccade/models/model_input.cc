#include "saccade/models/model_input.h"

#include <algorithm>
#include <utility>

#include "saccade/base/error.h"

namespace saccade::models {

void check_input_size(Size input, const Path& model_file) {
  if (std::max(input.width, input.height) > kLongestInputSide) {
    throw Error("{}: its input is over the limit of {} pixels a side", model_file.string(), kLongestInputSide);
  }
}

kernels::RgbTarget prepare_input(ModelPool::Instance& instance, const InputLayout& layout,
                                 const InputContract& contract) {
  constexpr float kPaddingGrey = 114.0F / 255;
  kernels::RgbTarget target{.size = layout.picture, .stride = static_cast<size_t>(layout.tensor.width)};
  const bool needs_padding = std::exchange(instance.padded_around, layout.picture) != layout.picture;
  for (size_t c = 0; c < 3; ++c) {
    const size_t channel = contract.bgr ? 2 - c : c;
    const std::span<float> plane =
        instance.session->input().subspan(channel * layout.tensor.area(), layout.tensor.area());
    target.planes[c] = plane.data();
    target.gain[c] = contract.range / contract.deviation[channel];
    target.bias[c] = -contract.mean[channel] / contract.deviation[channel];
    if (needs_padding) std::ranges::fill(plane, kPaddingGrey * target.gain[c] + target.bias[c]);
  }
  return target;
}

}  // namespace saccade::models
