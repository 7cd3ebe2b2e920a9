#include "saccade/enhance/enhancer.h"

#include <gtest/gtest.h>

#include "saccade/testing/phantom.h"

namespace saccade::enhance {
namespace {

using testing::Phantom;
using testing::PhantomOptions;

PhantomOptions small(uint32_t seed) { return {.seed = seed, .side = 512, .field_mm = 120}; }

struct Trial {
  Trial(const PhantomOptions& scene, int count, const std::function<void(EnhancerOptions&)>& change = nullptr,
        int cores = 1)
      : phantom(scene), enhancer(options(scene, change), [this, count, next = 0]() mutable {
          return next < count ? std::optional(FrameItem{phantom.frame(next++)}) : std::nullopt;
        }) {
    forecast::Forecaster forecaster = built_in_forecaster();
    enhancer.graph().run(forecaster, {.manager = {.cores = cores}},
                         {.receive = [&](const FrameItem& item, const graph::ItemCost&) {
                           in_region += item.in_region ? 1 : 0;
                           ridged += item.ridged ? 1 : 0;
                         }});
  }

  static EnhancerOptions options(const PhantomOptions& scene, const std::function<void(EnhancerOptions&)>& change) {
    const Size size{scene.side, scene.side};
    EnhancerOptions made{.frame = size,
                         .geometry = MarkerGeometry::of({.pixel_mm = scene.field_mm / scene.side}, size, 15),
                         .side = 384};
    if (change) change(made);
    return made;
  }

  [[nodiscard]] const std::vector<MarkerObservation>& observations() const { return enhancer.tracker().observations(); }
  [[nodiscard]] int64_t within(double pixels) const {
    return std::ranges::count_if(observations(), [&](const MarkerObservation& seen) {
      auto [a, b] = phantom.markers(static_cast<int>(seen.frame));
      if (length(seen.first - a) > length(seen.first - b)) std::swap(a, b);
      return std::max(length(seen.first - a), length(seen.second - b)) <= pixels;
    });
  }

  Phantom phantom;
  Enhancer enhancer;
  int in_region = 0, ridged = 0;
};

TEST(Enhancer, FindsTheMarkersAmongClips) {
  int64_t found = 0;
  for (uint32_t seed = 1; seed <= 6; ++seed) {
    const Trial trial(small(seed), 40);
    EXPECT_GE(trial.in_region, 15) << seed;
    found += trial.within(1);
  }
  EXPECT_GT(found, 0.85 * 6 * 40) << "these small views are crowded: in one, a marker is among clips half of the time";
}

TEST(Enhancer, HeedsItsMarkerOptions) {
  EXPECT_FALSE(Trial(small(6), 8).observations().empty());
  const auto patient = [](EnhancerOptions& options) { options.markers.tracker.frames_to_confirm = 9; };
  EXPECT_TRUE(Trial(small(6), 8, patient).observations().empty());
}

TEST(Enhancer, RaisesTheStentOverTheNoise) {
  const Trial trial({.seed = 1, .side = 512, .field_mm = 90, .distractors = 0}, 60);
  const Frame picture = frame_of(trial.enhancer.picture());
  double single = 0, enhanced = 0;
  for (const MarkerObservation& seen : std::span(trial.observations()).first(15)) {
    const int index = static_cast<int>(seen.frame);
    std::vector<Point> struts = trial.phantom.on_struts(index), beside = trial.phantom.beside_stent(index);
    single += testing::contrast_to_noise(trial.phantom.frame(index).planes[0], struts, beside);
    for (std::vector<Point>* points : {&struts, &beside}) {
      for (Point& point : *points) point = trial.enhancer.in_picture(point, seen);
    }
    enhanced += testing::contrast_to_noise(picture.planes[0], struts, beside);
  }
  EXPECT_GT(single, 0);
  EXPECT_GT(enhanced, 3 * single);
}

TEST(Enhancer, InventsNothing) {
  for (uint32_t seed = 1; seed <= 4; ++seed) {
    PhantomOptions scene = small(seed);
    scene.markers = false;
    scene.injection = {5, 25};
    scene.away = {15, 30};
    EXPECT_TRUE(Trial(scene, 30).observations().empty()) << seed;
  }
}

TEST(Enhancer, LetsTheMarkersGoAndTakesThemUpAgain) {
  PhantomOptions scene = small(4);
  scene.away = {10, 40};
  scene.distractors = 0;
  const Trial trial(scene, 55);
  int in_view = 0;
  for (int i = 0; i < 55; ++i) in_view += trial.phantom.markers_in_view(i) ? 1 : 0;
  EXPECT_LT(in_view, 45);
  EXPECT_GE(trial.within(1), in_view - 1);
  EXPECT_EQ(trial.within(3), std::ssize(trial.observations()));
  EXPECT_EQ(trial.observations().back().frame, 54);
}

TEST(Enhancer, DetectsRidgesOnlyWhereThereAreSome) {
  PhantomOptions scene{
      .seed = 5, .side = 512, .field_mm = 120, .markers = false, .wire = false, .distractors = 0, .catheter = false};
  EXPECT_EQ(Trial(scene, 5).ridged, 0);
  scene.injection = {-10, 50};
  EXPECT_EQ(Trial(scene, 5).ridged, 5);
}

TEST(Enhancer, GivesTheSamePictureInStripesAndNearlySoWithPlainKernels) {
  const Trial alone(small(6), 8);
  const Image<uint16_t>& picture = alone.enhancer.picture();
  ASSERT_EQ(alone.within(1), 8);
  EXPECT_TRUE((Trial(small(6), 8, nullptr, 3).enhancer.picture() == picture).all());
  const Trial plain(small(6), 8, [](EnhancerOptions& options) { options.kernels = plain_xray_kernels(); });
  EXPECT_LT((plain.enhancer.picture().cast<int>() - picture.cast<int>()).abs().maxCoeff(), 64);
}

}  // namespace
}  // namespace saccade::enhance
