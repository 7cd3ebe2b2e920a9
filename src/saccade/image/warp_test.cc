#include "saccade/image/warp.h"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <algorithm>
#include <random>

namespace saccade::image {
namespace {

TEST(Warp, EveryInstructionSetAgreesWithThePlainTwin) {
  constexpr size_t kStride = 20, kCount = 603;
  std::mt19937 random(1);
  std::vector<uint32_t> source(kStride * kStride);
  std::ranges::generate(source, std::ref(random));
  WarpPlan plan;
  for (size_t i = 0; i < kCount; ++i) {
    plan.offsets.push_back(random() % (source.size() - kStride - 1));
    plan.across.push_back(random());
    plan.down.push_back(random());
  }
  const auto result_of = [&](auto kernel) {
    std::vector<uint8_t> planes(3 * kCount);
    kernel(source.data(), kStride, plan, {planes.data(), &planes[kCount], &planes[2 * kCount]});
    return planes;
  };
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(result_of(warp), result_of(warp_plain)) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace saccade::image
