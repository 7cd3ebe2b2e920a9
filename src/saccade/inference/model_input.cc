#include "saccade/inference/model_input.h"

#include <algorithm>
#include <utility>

#include "saccade/base/error.h"

namespace saccade::inference {
namespace {

image::RgbTarget target_in(std::span<float> input, const InputLayout& layout, const InputContract& contract,
                           bool needs_padding) {
  image::RgbTarget target{.size = layout.picture, .stride = static_cast<size_t>(layout.tensor.width)};
  for (size_t c = 0; c < 3; ++c) {
    const size_t channel = contract.bgr ? 2 - c : c;
    const std::span<float> plane = input.subspan(channel * layout.tensor.area(), layout.tensor.area());
    target.planes[c] = plane.data();
    target.gain[c] = contract.range / contract.deviation[channel];
    target.bias[c] = -contract.mean[channel] / contract.deviation[channel];
    if (needs_padding) std::ranges::fill(plane, kPaddingGrey / 255 * target.gain[c] + target.bias[c]);
  }
  return target;
}

/// Where a picture is shrunk to under a third, every other row of its brightness gives nearly the same.
Frame with_fewer_rows(Frame frame, const Box& region, Size size) {
  Plane& luma = frame.planes[0];
  const double shrink = region.height() / size.height * luma.size.height / frame.size.height;
  if (shrink < 3 || frame.orientation.swaps_sides() || frame.planes[1].density_y != 0.5 || luma.size.height % 2 != 0)
    return frame;
  luma.stride_bytes *= 2;
  luma.size.height /= 2;
  frame.planes[1].density_y = frame.planes[2].density_y = 1;
  return frame;
}

}  // namespace

void check_input_size(Size input, const Path& model_file) {
  if (std::max(input.width, input.height) > kLongestInputSide) {
    throw Error("{}: its input is over the limit of {} pixels a side", model_file.string(), kLongestInputSide);
  }
}

void InputBuffer::fill(const Frame& frame, const Box& region, const InputLayout& layout,
                       const InputContract& contract) {
  const Shape shape{1, contract.planes(), layout.tensor.height, layout.tensor.width};
  if (!tensor_) tensor_ = std::make_shared<Tensor>();
  const bool reshaped = std::exchange(tensor_->shape, shape) != shape || picture_.size != layout.picture;
  tensor_->values.resize(contract.planes() * layout.tensor.area());
  picture_ = target_in(tensor_->values, layout, contract, reshaped && layout.picture != layout.tensor);
  scaler_.scale(contract.difference ? with_fewer_rows(frame, region, layout.picture) : frame, region, picture_);
  if (contract.difference) fill_difference(frame.background.get(), region, layout, contract);
}

void InputBuffer::fill_difference(const Background* background, Box region, const InputLayout& layout,
                                  const InputContract& contract) {
  constexpr float kMost = 255;
  const size_t area = layout.tensor.area();
  const std::span<float> planes = tensor_->values;
  std::ranges::fill(planes.subspan(3 * area), background != nullptr ? kDifferenceBase : 0);
  if (background == nullptr) return;

  // Sway brings a strip into view of which the background has nothing, and which is taken to be unchanged.
  region = region.moved(background->sway * -1);
  const double across = layout.picture.width / region.width(), down = layout.picture.height / region.height();
  const Point corner{region.left, region.top};
  const Box known = intersection(region, Box::of(background->picture.size)).moved(corner * -1).stretched(across, down);
  constexpr double kRounding = 0.01;
  const Box whole{std::ceil(known.left - kRounding), std::ceil(known.top - kRounding),
                  std::floor(known.right + kRounding), std::floor(known.bottom + kRounding)};
  if (whole.empty()) return;
  background_.resize(3 * area);
  const image::RgbTarget target = target_in(background_, {layout.tensor, whole.size()}, contract, false);
  const Box part_known = whole.stretched(1 / across, 1 / down).moved(corner);
  const Frame& picture = background->picture;
  const decltype(background_source_) source{picture.planes[0].data, picture.index, part_known, layout.tensor,
                                            target.size};
  if (std::exchange(background_source_, source) != source)
    background_scaler_.scale(with_fewer_rows(picture, part_known, target.size), part_known, target);

  const auto kernel = image::vector_kernels().largest_difference;
  const image::Difference difference{background->gain, kDifferenceBase, kDifferenceGain, kMost};
  const auto rows = [](const image::RgbTarget& from, size_t at) {
    return image::InputRows{from.planes[0] + at, from.planes[1] + at, from.planes[2] + at};
  };
  const auto first = static_cast<size_t>(whole.top * layout.tensor.width + whole.left);
  for (size_t at = 0; at < target.size.height * target.stride; at += target.stride)
    kernel(rows(picture_, first + at), rows(target, at), difference, target.size.width, &planes[3 * area + first + at]);
}

ImageView<float> InputBuffer::difference() const {
  const int64_t height = tensor_->shape[2], width = tensor_->shape[3];
  return {&tensor_->values[3 * height * width], height, width, Eigen::OuterStride<>(width)};
}

Tensor input_of(const Frame& frame, Size size, const InputContract& contract) {
  Tensor input = Tensor::zeros({1, contract.planes(), size.height, size.width});
  const InputLayout layout{size, contract.stretch ? size : fit_within(frame.size, size)};
  image::FrameScaler().scale(frame, Box::of(frame.size), target_in(input.values, layout, contract, !contract.stretch));
  return input;
}

}  // namespace saccade::inference
