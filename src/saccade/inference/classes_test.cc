#include "saccade/inference/classes.h"

#include <gmock/gmock.h>

#include "saccade/base/error.h"

namespace saccade::inference {
namespace {

using ::testing::ElementsAre;
using Names = std::vector<std::string>;

Names wanted(const Names& requested, const Names& classes = coco_classes()) {
  const ClassChoice choice = choose_classes(classes, requested);
  Names names;
  for (const int label : choice.detected) {
    if (choice.wanted[label]) names.push_back(classes[label]);
  }
  return names;
}

TEST(Classes, UnderstandsGroupsPluralsAndCase) {
  EXPECT_THAT(wanted({"Vehicle"}), ElementsAre("car", "motorcycle", "bus", "truck"));
  EXPECT_THAT(wanted({"people", " buses", "traffic_light"}), ElementsAre("person", "bus", "traffic light"));
  EXPECT_EQ(wanted({"all"}, coco_classes_by_id()).size(), 80U);
  EXPECT_THROW(wanted({"lorry"}), UsageError);
}

TEST(Classes, DefaultsToRoadUsersOrEverything) {
  EXPECT_THAT(wanted({}), ElementsAre("person", "bicycle", "car", "motorcycle", "bus", "truck"));
  EXPECT_THAT(wanted({}, {"bee", "wasp"}), ElementsAre("bee", "wasp"));
}

TEST(Classes, StillDetectsTrucksWhenOnlyCarsCount) {
  const ClassChoice choice = choose_classes(coco_classes(), {"car"});
  EXPECT_THAT(choice.detected, ::testing::Contains(7));
  EXPECT_EQ(choice.families[2], choice.families[7]);
  EXPECT_NE(choice.families[2], choice.families[0]);
}

}  // namespace
}  // namespace saccade::inference
