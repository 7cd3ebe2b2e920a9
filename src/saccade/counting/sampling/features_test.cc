#include "saccade/counting/sampling/features.h"

#include <gmock/gmock.h>

#include "saccade/counting/sampling/region.h"
#include "saccade/counting/synthetic/scene_detector.h"

namespace saccade::sampling {
namespace {

TEST(Region, HoldsTheLineAndGrowsForLargeObjects) {
  const synthetic::SceneDetector detector({}, {});
  Region region({.frame = {1280, 720}, .site = {{{"", {0.4, 0.7}, {0.6, 0.7}}}}});
  const Box truck{500, 100, 800, 510};
  EXPECT_LT(region.view(detector, 240).box.area(), 0.45 * 1280 * 720);
  EXPECT_LT(coverage(truck, region.box()), 0.7);
  region.fit(0s, truck);
  EXPECT_EQ(coverage(truck, region.box()), 1);
}

TEST(Features, DoNotDependOnTheSourcesSizeOrRate) {
  const auto features = [](double zoom, int rate) {
    FeatureWindow window(scaled({640, 360}, zoom));
    MotionEstimator motions;
    for (int frame = 0; frame <= rate; ++frame) {
      const tracking::Moment at{frame * 1.0s / rate, frame};
      const double t = at.time.count();
      const auto seen = [&](tracking::TrackId id, Point centre) {
        return tracking::Observation{id, at, Box::around(centre * zoom, 40 * zoom, 40 * zoom)};
      };
      const auto moving = motions.update({at, {seen(1, {100 + 80 * t, 100}), seen(2, {300 + 80 * t, 200})}});
      if (frame > 0) window.add(moving, 0);
    }
    return window.close({240, 5});
  };
  EXPECT_NEAR(top_speed(features(1, 10)), 2, 1e-4);
  EXPECT_THAT(features(3, 30), ::testing::Pointwise(::testing::FloatNear(1e-3F), features(1, 10)));
}

}  // namespace
}  // namespace saccade::sampling
