#include "saccade/image/frame_scaler.h"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <random>

#include "saccade/testing/pictures.h"

namespace saccade::image {
namespace {

using ::testing::FloatNear;
using ::testing::Pointwise;

std::vector<float> scale_with(RowKernels kernels, const Frame& frame, const Box& region, Size size) {
  std::vector<float> out(3 * size.area());
  FrameScaler(kernels).scale(
      frame, region, {size, {out.data(), &out[size.area()], &out[2 * size.area()]}, static_cast<size_t>(size.width)});
  return out;
}

/// 4:2:0 noise in buffers without padding, so that a sanitizer sees any stray read.
Frame noise_frame(Size size, int depth, std::mt19937& random) {
  const auto buffers = std::make_shared<std::array<std::vector<uint8_t>, 3>>();
  Frame frame{.colour = {.matrix = ColourSpace::Matrix::kBt709, .full_range = false, .bit_depth = depth},
              .size = size,
              .pixels = buffers};
  const int bytes = depth > 8 ? 2 : 1;
  for (size_t c = 0; c < 3; ++c) {
    const Size plane = c == 0 ? size : Size{(size.width + 1) / 2, (size.height + 1) / 2};
    std::vector<uint8_t>& buffer = (*buffers)[c];
    buffer.resize(plane.area() * bytes);
    for (size_t i = 0; i < buffer.size(); ++i) buffer[i] = random() % (i % bytes == 1 ? 4 : 256);
    frame.planes[c] = {buffer.data(), plane.width * bytes, plane, c == 0 ? 1 : 0.5, c == 0 ? 1 : 0.5};
  }
  return frame;
}

TEST(FrameScaler, EveryVectorPathAgreesWithThePlainOne) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    std::mt19937 random(1);
    const auto side = [&](int most) { return static_cast<int>(1 + random() % most); };
    for (int round = 0; round < 60; ++round) {
      const Frame frame = noise_frame({side(400), side(40)}, round % 2 == 0 ? 8 : 10, random);
      const Size size{side(150), side(30)};
      const Box region = round % 3 == 0 ? Box::of(frame.size).grown(-0.2 * frame.size.shorter()) : Box::of(frame.size);
      ASSERT_THAT(scale_with(vector_kernels(), frame, region, size),
                  Pointwise(FloatNear(1e-4F), scale_with(plain_kernels(), frame, region, size)))
          << hwy::TargetName(target) << " round " << round;
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(FrameScaler, ShrinksByAveragingAreas) {
  synthetic::Picture picture({6, 2}, {0, 0, 0});
  picture.fill({0, 0, 1, 2}, {1, 1, 0});
  picture.fill({3, 0, 6, 1}, {0, 1, 1});
  EXPECT_THAT(testing::rgb_of(picture.frame(), {2, 1}),
              Pointwise(FloatNear(1e-5F), {1 / 3.0F, 0.0F, 1 / 3.0F, 0.5F, 0.0F, 0.5F}));
}

TEST(FrameScaler, CropsInDisplayedCoordinatesAfterTurning) {
  synthetic::Picture stored({4, 8}, {0, 0, 0});
  stored.fill({0, 0, 2, 2}, {1, 0, 0});
  Frame frame = stored.frame();
  frame.orientation = {0, 1, -1, 0};  // a quarter turn clockwise takes the top left to the top right
  frame.size = {8, 4};
  EXPECT_THAT(scale_with(vector_kernels(), frame, {6, 0, 8, 4}, {1, 2}),
              Pointwise(FloatNear(1e-5F), {1.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F}));
}

TEST(FrameScaler, RendersPackedPixels) {
  for (const RowKernels kernels : {vector_kernels(), plain_kernels()}) {
    std::vector<uint32_t> pixels(19 * 3);
    FrameScaler(kernels).render(synthetic::Picture({5, 5}, {1, 0.2F, 0}).frame(), {19, 3}, pixels);
    EXPECT_THAT(pixels, ::testing::Each(0xFFFF3300));
  }
}

TEST(RowKernels, DifferencesAgreeWithThePlainTwin) {
  constexpr size_t kCount = 21;
  std::array<float, 6 * kCount> values{};
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i * i * 7 % 256);
  const InputRows one{values.data(), &values[kCount], &values[2 * kCount]};
  const InputRows other{&values[3 * kCount], &values[4 * kCount], &values[5 * kCount]};
  const Difference difference{{1.2F, 1, 0.8F}, 64, 1.1F, 255};
  std::array<float, kCount + 1> plain{}, fast{};
  plain_kernels().largest_difference(one, other, difference, kCount, plain.data());
  vector_kernels().largest_difference(one, other, difference, kCount, fast.data());
  for (size_t i = 0; i < plain.size(); ++i) EXPECT_NEAR(fast[i], plain[i], 1e-3);
}

}  // namespace
}  // namespace saccade::image
