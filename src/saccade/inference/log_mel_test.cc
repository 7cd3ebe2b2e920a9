#include "saccade/inference/log_mel.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace saccade::inference {
namespace {

TEST(LogMel, PutsAToneInItsBandAndSilenceEightDecadesBelow) {
  constexpr int kFrames = 200;
  std::vector<float> tone(16000);
  for (size_t i = 0; i < tone.size(); ++i) tone[i] = std::sin(2 * std::numbers::pi * 1000 * i / 16000);
  const std::vector<float> levels = log_mel(tone, kFrames);
  ASSERT_EQ(levels.size(), kMelBands * kFrames);
  const auto loudest = std::ranges::max_element(levels);
  // 1 kHz is 15 of 45.25 mels, so it is nearest the 27th of the 81 steps.
  EXPECT_EQ((loudest - levels.begin()) / kFrames, 26);
  EXPECT_NEAR(levels[26 * kFrames + 150], *loudest - 2, 1e-5);
  EXPECT_THAT(log_mel({}, 2), ::testing::Each(::testing::FloatEq(-1.5)));
}

}  // namespace
}  // namespace saccade::inference
