#include "saccade/inference/detector_choice.h"

#include <gmock/gmock.h>

#include "saccade/image/image.h"
#include "saccade/inference/model_input.h"
#include "saccade/inference/pose_detector.h"
#include "saccade/testing/fixtures.h"

namespace saccade::inference {
namespace {

using ::testing::ElementsAre;

std::vector<std::string> chosen_for(const std::vector<std::string>& classes, const std::optional<Model>& pose = {}) {
  std::vector<std::string> names;
  for (const Model& model : DetectorChoice::of(std::nullopt, classes, pose).models())
    names.push_back(model.manifest.name);
  return names;
}

TEST(DetectorChoice, GoesByTheClasses) {
  EXPECT_THAT(chosen_for({}), ElementsAre("saccade-nano"));
  EXPECT_THAT(chosen_for({"Vans", "people", "vehicle"}), ElementsAre("saccade-nano"));
  EXPECT_THAT(chosen_for({"dog", "traffic_light"}), ElementsAre("yolox-nano"));
  EXPECT_THAT(chosen_for({"van", "dog"}), ElementsAre("saccade-nano", "yolox-nano"));
  EXPECT_THAT(chosen_for({"all"}), ElementsAre("saccade-nano", "yolox-nano"));
  EXPECT_THAT(chosen_for({}, find_model(kDefaultPoseModel)), ElementsAre("yolox-nano", kDefaultPoseModel));
  EXPECT_THAT(testing::error_of([] { chosen_for({"car", "unicorn"}); }), ::testing::HasSubstr("unicorn"));
}

TEST(InputBuffer, TheFourthPlaneIsTheDifferenceFromTheSwayedBackground) {
  constexpr Size kSize{64, 32};
  Image<uint8_t> empty = filled<uint8_t>(kSize, 100), seen = filled<uint8_t>(kSize, 50);
  empty.middleCols(10, 8) = 200;  // a post, which has swayed 4 pixels to the right
  seen.middleCols(14, 8) = 100;
  seen.block(8, 40, 16, 16) = 80;  // a car
  Frame frame = frame_of({seen, seen, seen});
  InputBuffer input;
  const auto level_at = [&](int x) {
    input.fill(frame, Box::of(kSize), {kSize, kSize}, default_manifest(Head::kFixedCamera).input);
    return input.tensor()->values.at(3 * kSize.area() + 16 * kSize.width + x);
  };
  EXPECT_EQ(level_at(48), 0);
  frame.background = std::make_shared<Background>(Background{frame_of({empty, empty, empty}), {4, 0}, {0.5, 0.5, 0.5}});
  EXPECT_NEAR(level_at(48), kDifferenceBase + kDifferenceGain * 30, 1);
  for (const int x : {1, 12, 20, 30}) EXPECT_NEAR(level_at(x), kDifferenceBase, 1) << x;
}

}  // namespace
}  // namespace saccade::inference
