#include "saccade/counting/motion/background.h"

#include <gtest/gtest.h>

#include <cmath>

namespace saccade::motion {
namespace {

constexpr Size kSize{256, 144};
constexpr double kRate = 5;

/// Smooth patches, which differ with the seed.
double shade(double x, double y, int seed) {
  return 120 + 40 * std::sin(x / (5.0 + seed) + 3 * std::sin(y / 17)) +
         40 * std::sin(y / (4.0 + seed) + 2 * std::sin(x / 23));
}

struct Shot {
  double time = 0;
  Point sway;
  Box car;
  int seed = 0;
  double exposure = 1;

  [[nodiscard]] Frame frame() const {
    Image<uint8_t> grey(kSize.height, kSize.width);
    for (int y = 0; y < kSize.height; ++y) {
      for (int x = 0; x < kSize.width; ++x) {
        const bool in_car = !car.empty() && car.contains({1.0 * x, 1.0 * y});
        grey(y, x) = static_cast<uint8_t>(in_car ? 250 : exposure * shade(x - sway.x, y - sway.y, seed));
      }
    }
    Frame result = frame_of({grey, grey, grey});
    result.time = Seconds(time);
    return result;
  }
};

class BackgroundTest : public ::testing::Test {
 protected:
  BackgroundLearner::Reading read(const Shot& shot) {
    const Frame frame = shot.frame();
    return learner_.read(frame, Thumbnail::of(frame, scaler_), false);
  }

  static double worst_error(const Background& background, int seed = 0) {
    const Frame empty = Shot{.seed = seed}.frame();
    return (plane_view<uint8_t>(background.picture.planes[0]).cast<int>() -
            plane_view<uint8_t>(empty.planes[0]).cast<int>())
        .abs()
        .maxCoeff();
  }

  BackgroundLearner learner_;
  image::FrameScaler scaler_;
};

Box car_at(double time) { return Box::around({40 + 120 * time, 70}, 40, 30); }

TEST_F(BackgroundTest, APreviewGivesTheFirstFrameABackgroundWithoutItsCars) {
  for (int i = 0; i < 20; ++i) {
    const Frame frame = Shot{.time = i / kRate, .car = car_at(i / kRate)}.frame();
    ASSERT_TRUE(learner_.preview(frame, Thumbnail::of(frame, scaler_)));
  }
  const auto [background, sway] = read({.car = car_at(0)});
  ASSERT_TRUE(background);
  EXPECT_EQ(worst_error(*background), 0);
  EXPECT_EQ(sway, Point());
}

TEST_F(BackgroundTest, FollowsSwayAndExposureWhileTrafficPasses) {
  EXPECT_FALSE(read({}).background);
  BackgroundLearner::Reading reading;
  for (int i = 1; i < 30; ++i) {
    const Point sway{3 * std::sin(0.8 * i), 4 * std::sin(1.1 * i)};
    reading = read({.time = i / kRate, .sway = sway, .car = car_at(i % 9 / kRate), .exposure = i == 29 ? 0.7 : 1});
    EXPECT_LT(length(reading.sway - sway), 1.5) << i;  // a thumbnail's pixel is 2
  }
  ASSERT_TRUE(reading.background);
  EXPECT_NEAR(reading.background->gain[1], 0.7, 0.04);
}

TEST_F(BackgroundTest, ANewViewHasNoBackgroundUntilItIsLearnt) {
  for (int i = 0; i < 20; ++i) read({.time = i / kRate});
  EXPECT_FALSE(read({.time = 4, .seed = 3}).background);
  BackgroundLearner::Reading reading;
  for (int i = 21; i < 55; ++i) reading = read({.time = i / kRate, .seed = 3});
  ASSERT_TRUE(reading.background);
  EXPECT_EQ(worst_error(*reading.background, 3), 0);
}

}  // namespace
}  // namespace saccade::motion
