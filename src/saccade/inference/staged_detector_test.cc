#include "saccade/inference/staged_detector.h"

#include <gmock/gmock.h>

#include "saccade/inference/heads.h"
#include "saccade/testing/detector_input.h"

namespace saccade::inference {
namespace {

struct Staged : ::testing::Test {
  void SetUp() override {
    if (!StagedDetector::can_run(runtime)) GTEST_SKIP() << "this CPU has no native runtime";
    instance = StagedDetector::open(runtime);
  }
  StagedDetector& detector() const { return dynamic_cast<StagedDetector&>(*instance.session); }

  RuntimeOptions runtime{.kind = RuntimeOptions::Kind::kNative, .int8 = false};
  ModelPool::Instance instance;
  const Size size{384, 256};
  const std::vector<Box> cars{{40, 48, 84, 80}, {290, 170, 340, 206}};
  const Tensor road = testing::road_input(size, cars);
  const TensorInput input{road.shape, std::span<const float>(road.values)};
};

TEST_F(Staged, WithoutTheExitItIsTheWholeNetwork) {
  const auto whole = open_session(Network(find_model("saccade-nano")).at_any_size().onnx, runtime, 1, true);
  const std::vector<Tensor> outputs = detector().detect(input, false);
  EXPECT_EQ(outputs[0], boxes_of(whole->run_one(road).at(0), size));
  EXPECT_GT(outputs[0].shape[0], 0);
  EXPECT_EQ(outputs[1].values[0], 1);
}

TEST_F(Staged, EmptyRoadLeavesEarlyAndTheCarsAreFoundWhereTheyAre) {
  const std::vector<Tensor> outputs = detector().detect(input, true);
  EXPECT_LT(outputs[1].values[0], 0.6);
  EXPECT_TRUE(testing::shows_just(outputs[0], cars));

  const Tensor empty = testing::road_input(size, {});
  const StagedDetector::AtCut at = detector().run_front({empty.shape, std::span<const float>(empty.values)}, true);
  EXPECT_TRUE(at.kept.tiles.empty() && at.code.values.empty());
  EXPECT_LT(at.work_share, 0.4);
}

TEST_F(Staged, TheCarsSurviveTheNarrowCut) {
  for (const bool may_exit : {true, false, true}) {
    const StagedDetector::AtCut at = detector().run_front(input, may_exit);
    EXPECT_TRUE(testing::shows_just(at.outputs(detector().run_back(at.code))[0], cars));
  }
}

}  // namespace
}  // namespace saccade::inference
