#include "saccade/library/operators/coarse_class.h"

#include <gtest/gtest.h>

namespace saccade::operators {
namespace {

constexpr int kBeagle = 162, kAlp = 970, kTeapot = 849;

std::string_view class_for(int label, float sureness, const std::vector<double>& people, int scenes = 1) {
  std::vector<float> labels(1000, (1 - sureness) / 1000);
  labels[label] += sureness;
  return kCoarseClasses[coarse_class(coarse_scores(labels, people), scenes)];
}

TEST(CoarseClass, FollowsTheClassifierWhereNobodyIsSeen) {
  EXPECT_EQ(class_for(kBeagle, 0.9F, {}), "animal");
  EXPECT_EQ(class_for(kAlp, 0.6F, {0.001}), "scenery");
  EXPECT_EQ(class_for(kTeapot, 0.8F, {}), "object");
}

TEST(CoarseClass, TellsAPortraitFromPeopleAndFromAMovie) {
  EXPECT_EQ(class_for(kTeapot, 0.3F, {0.5}), "portrait");
  EXPECT_EQ(class_for(kTeapot, 0.3F, {0.1, 0.1, 0.1}), "people");
  EXPECT_EQ(class_for(kTeapot, 0.3F, {0.5}, 9), "movie");
  EXPECT_EQ(class_for(kBeagle, 0.95F, {}, 9), "animal");
}

}  // namespace
}  // namespace saccade::operators
