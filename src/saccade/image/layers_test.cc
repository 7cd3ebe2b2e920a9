#include "saccade/image/layers.h"

#include <gmock/gmock.h>
#include <hwy/base.h>

#include <cmath>
#include <random>

namespace saccade::image {
namespace {

constexpr size_t kSlabs = 3, kChannels = kSlabs * kSlabChannels;
constexpr size_t kPixelCount = 2 * kStripPixels + 5;

float from_half(Half value) { return hwy::F32FromF16(hwy::BitCastScalar<hwy::float16_t>(value)); }

/// A layer whose inputs go beyond both ends of their ranges, with a filter of the largest weights of each sign.
class ByteLayer {
 public:
  ByteLayer() {
    std::mt19937 random(1);
    std::uniform_real_distribution<float> signed_share(-1, 1);
    for (auto& slab : inputs_) {
      for (Half& value : slab) value = hwy::BitCastScalar<Half>(hwy::F16FromF32(3 * signed_share(random)));
    }
    for (size_t i = 0; i < weights_.size(); ++i) {
      const size_t output = i / 2 % kSlabChannels;
      weights_[i] = 0.2F * (output == 0 ? 1 : output == 1 ? -1 : signed_share(random));
    }
  }

  [[nodiscard]] std::vector<float> run(const LayerKernels& layers) const {
    std::vector<Half> output(inputs_[0].size()), scratch(kStripPixels * kChannels);
    const std::array inputs{inputs_[0].data(), inputs_[1].data(), inputs_[2].data()};
    const std::array outputs{output.data()};
    const std::vector<float> biases(kSlabChannels, kBias), steps(kChannels, kStep), zeros(kChannels, kZero);
    layers.byte_pointwise(
        {inputs, outputs, std::span(inputs).first(1), {}, Activation::kSilu, kPixelCount, scratch.data()},
        ByteFilters(weights_, biases, steps, zeros));
    std::vector<float> values(kPixelCount * kSlabChannels);
    std::ranges::transform(std::span(output).first(values.size()), values.begin(), from_half);
    return values;
  }

  [[nodiscard]] std::vector<float> exact() const {
    std::vector<float> values;
    for (size_t at = 0; at < kPixelCount * kSlabChannels; ++at) {
      const size_t output = at % kSlabChannels;
      float sum = kBias;
      for (size_t input = 0; input < kChannels; ++input) {
        const float value = from_half(inputs_[input / kSlabChannels][at - output + input % kSlabChannels]);
        sum += std::clamp(value, -kZero * kStep, (255 - kZero) * kStep) *
               weights_[(input / 2 * kSlabChannels + output) * 2 + input % 2];
      }
      values.push_back(sum / (1 + std::exp(-sum)) + from_half(inputs_[0][at]));
    }
    return values;
  }

 private:
  static constexpr float kBias = 0.5F, kStep = 0.02F, kZero = 128;
  std::vector<std::vector<Half>> inputs_{kSlabs, std::vector<Half>((kPixelCount + kSlabSlack) * kSlabChannels)};
  std::vector<float> weights_ = std::vector<float>(kChannels * kSlabChannels);
};

TEST(PortableLayers, InBytesAreCloseToExactAndTheSameWithADotProduct) {
  const ByteLayer layer;
  const std::vector<float> widened = layer.run(portable_int8_layers(false));
  EXPECT_THAT(widened, ::testing::Pointwise(::testing::FloatNear(0.08F), layer.exact()));
  EXPECT_EQ(layer.run(portable_int8_layers(true)), widened);
}

}  // namespace
}  // namespace saccade::image
