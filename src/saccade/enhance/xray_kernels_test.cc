#include "saccade/enhance/xray_kernels.h"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <random>

#include "saccade/image/image.h"

namespace saccade::enhance {
namespace {

using ::testing::FloatNear;
using ::testing::Pointwise;

/// What each kernel makes of the same seeded input, cut to the values that count.
std::vector<std::vector<float>> xray_results(const XrayKernels& kernels, uint32_t seed) {
  std::mt19937 random(seed);
  const auto any = [&](float least, float most) { return std::uniform_real_distribution(least, most)(random); };
  const int count = 1 + static_cast<int>(random() % 200), blocks = (count / kXrayBlock + 1) * kXrayBlock;
  Image<uint16_t> picture(9, count);
  std::ranges::generate(pixels_of(picture), std::ref(random));
  std::vector<float> in(1000);
  std::ranges::generate(in, [&] { return any(-3, 3); });
  const float* middle = &in[400];
  std::vector<std::vector<float>> results(5, std::vector<float>(blocks));

  const uint16_t* top = picture.data();
  kernels.mix_samples(std::array{top, top + 8 * count}, std::array{1e-4F, -2e-4F}.data(), count, results[0].data());
  kernels.mix_rows(std::array{middle, middle + 3, middle - 70}, in.data(), count, results[1].data());
  kernels.ridge_row(middle, std::array<ptrdiff_t, 3>{4, 101, 230}, count, results[2].data());
  Image<uint16_t> wide(30, 40);
  std::ranges::generate(pixels_of(wide), std::ref(random));
  const Frame frame = frame_of(wide);
  for (int i = 0; i < 4; ++i) {
    // In sixty-fourths, so that every instruction set finds the same places inside.
    const auto coarse = [&](float most) { return std::round(any(-most, most) * 64) / 64; };
    kernels.integrate_row(frame.planes[0], {20 + coarse(25), 15 + coarse(20), coarse(0.5), coarse(0.5), 1e-4F, -3}, 3,
                          count, results[3].data(), results[4].data());
  }
  for (std::vector<float>& result : results) result.resize(count);

  std::vector<float>& above = results.emplace_back();
  for (int x = 0; (x = kernels.next_above(middle, in.data(), 4, x, count)) < count; ++x) above.push_back(x);
  std::vector<uint16_t> zoomed(2 * blocks);
  kernels.zoom_row(middle, blocks, zoomed.data());
  std::vector<float>& levels = results.emplace_back();
  for (const uint16_t level : zoomed) levels.push_back(level / 1500.0F);  // a level apart at most
  return results;
}

TEST(XrayKernels, AgreeWithTheirPlainTwinsOnEveryInstructionSet) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (uint32_t seed = 0; seed < 40; ++seed) {
      const auto fast = xray_results(vector_xray_kernels(), seed), plain = xray_results(plain_xray_kernels(), seed);
      for (size_t i = 0; i < plain.size(); ++i)
        EXPECT_THAT(fast[i], Pointwise(FloatNear(1e-3F), plain[i]))
            << hwy::TargetName(target) << ", seed " << seed << ", result " << i;
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace saccade::enhance
