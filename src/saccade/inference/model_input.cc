#include "saccade/inference/model_input.h"

#include <algorithm>
#include <utility>

#include "saccade/base/error.h"

namespace saccade::inference {
namespace {

image::RgbTarget target_in(std::span<float> input, const InputLayout& layout, const InputContract& contract,
                           bool needs_padding) {
  constexpr float kPaddingGrey = 114.0F / 255;
  image::RgbTarget target{.size = layout.picture, .stride = static_cast<size_t>(layout.tensor.width)};
  for (size_t c = 0; c < 3; ++c) {
    const size_t channel = contract.bgr ? 2 - c : c;
    const std::span<float> plane = input.subspan(channel * layout.tensor.area(), layout.tensor.area());
    target.planes[c] = plane.data();
    target.gain[c] = contract.range / contract.deviation[channel];
    target.bias[c] = -contract.mean[channel] / contract.deviation[channel];
    if (needs_padding) std::ranges::fill(plane, kPaddingGrey * target.gain[c] + target.bias[c]);
  }
  return target;
}

}  // namespace

void check_input_size(Size input, const Path& model_file) {
  if (std::max(input.width, input.height) > kLongestInputSide) {
    throw Error("{}: its input is over the limit of {} pixels a side", model_file.string(), kLongestInputSide);
  }
}

void InputBuffer::fill(const Frame& frame, const Box& region, const InputLayout& layout,
                       const InputContract& contract) {
  const Shape shape{1, 3, layout.tensor.height, layout.tensor.width};
  if (!tensor_) tensor_ = std::make_shared<Tensor>();
  const bool reshaped = std::exchange(tensor_->shape, shape) != shape || picture_.size != layout.picture;
  tensor_->values.resize(3 * layout.tensor.area());
  picture_ = target_in(tensor_->values, layout, contract, reshaped && layout.picture != layout.tensor);
  scaler_.scale(frame, region, picture_);
}

Tensor input_of(const Frame& frame, Size size, const InputContract& contract) {
  Tensor input = Tensor::zeros({1, 3, size.height, size.width});
  const InputLayout layout{size, contract.stretch ? size : fit_within(frame.size, size)};
  image::FrameScaler().scale(frame, Box::of(frame.size), target_in(input.values, layout, contract, !contract.stretch));
  return input;
}

}  // namespace saccade::inference
