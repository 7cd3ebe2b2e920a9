#include "saccade/inference/speech_gate.h"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <random>
#include <vector>

namespace saccade::inference {
namespace {

class SpeechGateTest : public ::testing::Test {
 protected:
  static constexpr double kRate = 16000;

  static std::optional<SampleRange> gate(const std::function<double(double time)>& sound) {
    std::vector<float> samples(static_cast<size_t>(10 * kRate));
    for (size_t i = 0; i < samples.size(); ++i) samples[i] = static_cast<float>(sound(i / kRate));
    return possible_speech(samples);
  }
  double hiss() { return normal_(random_); }

  std::mt19937 random_{1};
  std::normal_distribution<double> normal_{0, 0.02};
};

TEST_F(SpeechGateTest, PassesNothingSteady) {
  EXPECT_FALSE(possible_speech({}));
  EXPECT_FALSE(gate([](double /*time*/) { return 0.3; }));
  EXPECT_FALSE(gate([](double time) { return std::sin(2000 * time); }));
  EXPECT_FALSE(gate([&](double /*time*/) { return hiss(); }));
  double rumble = 0;
  EXPECT_FALSE(gate([&](double /*time*/) { return rumble = 0.995 * rumble + hiss(); }));
}

TEST_F(SpeechGateTest, KeepsWhatStandsOutWithAMargin) {
  for (const double noise : {0, 1}) {
    const SampleRange range = gate([&](double time) {
                                return noise * hiss() + (time >= 4 && time < 6 ? 0.04 * std::sin(4000 * time) : 0);
                              }).value();
    EXPECT_NEAR(range.begin / kRate, 3.7, 0.15);
    EXPECT_NEAR(range.end / kRate, 6.4, 0.15);
  }
}

}  // namespace
}  // namespace saccade::inference
