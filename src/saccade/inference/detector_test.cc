#include "saccade/inference/detector.h"

#include <gmock/gmock.h>

#include "saccade/counting/synthetic/picture.h"
#include "saccade/image/layers.h"
#include "saccade/inference/graph_builder.h"
#include "saccade/media/video_reader.h"
#include "saccade/testing/fixtures.h"

namespace saccade::inference {
namespace {

using ::testing::HasSubstr;
using Kind = RuntimeOptions::Kind;

std::vector<Kind> runtimes() {
  return has_openvino() ? std::vector{Kind::kOnnxRuntime, Kind::kOpenVino} : std::vector{Kind::kOnnxRuntime};
}

class DetectorTest : public ::testing::Test {
 protected:
  /// A 64x64 model whose outputs are `values` times the top left of its input's first channel, over `expected`.
  /// So they come out as written only if the picture was prepared as its kind of model wants.
  Model fixed_model(const std::string& yaml, float expected,
                    const std::vector<std::pair<Shape, std::vector<float>>>& outputs) {
    GraphBuilder graph;
    const auto corner =
        graph.node("Slice", {graph.node("Reshape", {graph.input("in", {1, 3, 64, 64}), graph.integers({-1})}),
                             graph.integers({0}), graph.integers({1})});
    const auto one = graph.node("Div", {corner, graph.scalar(expected)});
    for (const auto& [shape, values] : outputs) {
      graph.node("Mul", {graph.floats(shape, values), one});
      graph.output("out" + std::to_string(shape.back()), shape);
    }
    write_file(scratch_ / "m.onnx", graph.serialize());
    write_file(scratch_ / "m.yaml", yaml + "\nclasses: [bee, wasp]");
    return find_model(scratch_ / "m.onnx");
  }

  /// In a 128x64 frame.
  static void expect_one_wasp(const Model& model, const Box& box, double score) {
    for (const Kind kind : runtimes()) {
      const auto found =
          load_detector(model, {.runtime = {kind, true}})->detect_in(frame(), {Box::of(frame().size), 64});
      ASSERT_EQ(found.size(), 1U);
      EXPECT_EQ(found[0].label, 1);
      EXPECT_NEAR(found[0].score, score, 0.01);
      EXPECT_GT(overlap(found[0].box, box), 0.99);
      EXPECT_NEAR(found[0].appearance.value()[0], 0.8, 0.01);
    }
  }

  static Frame frame() { return synthetic::Picture({128, 64}, {0.8F, 0.4F, 0.2F}).frame(); }

  testing::Scratch scratch_;
  testing::ScopedVariable cache_{"XDG_CACHE_HOME", scratch_ / "cache"};
};

TEST_F(DetectorTest, ReadsYolox) {
  std::vector<float> cells(84 * 7);
  std::ranges::copy(std::array{0.25F, 0.0F, 0.0F, std::log(0.5F), 0.9F, 0.1F, 0.5F},
                    &cells[(64 + 5) * 7]);  // stride 16, cell (1, 1)
  expect_one_wasp(fixed_model("head: yolox\ninput: {size: 64x64}", 51, {{{1, 84, 7}, cells}}), {24, 24, 56, 40}, 0.45);
}

TEST_F(DetectorTest, ReadsYolov5AndSuppressesRepeats) {
  const std::vector<float> rows{20, 16, 16, 8, 0.9, 0.1, 0.5, 21, 16, 16, 8, 0.8, 0.1, 0.5};
  expect_one_wasp(fixed_model("head: yolov5", 0.8, {{{1, 2, 7}, rows}}), {24, 24, 56, 40}, 0.45);
}

TEST_F(DetectorTest, ReadsYolov8AndIgnoresThePadding) {
  const std::vector<float> columns{20, 20, 16, 50, 16, 16, 8, 8, 0.1, 0.9, 0.7, 0};
  expect_one_wasp(fixed_model("head: yolov8", 0.8, {{{1, 6, 2}, columns}}), {24, 24, 56, 40}, 0.7);
}

TEST_F(DetectorTest, ReadsDetrAndItsSuccessors) {
  const std::pair<Shape, std::vector<float>> boxes{{1, 2, 4}, {0.5, 0.5, 0.25, 0.5, 0.1, 0.1, 0.1, 0.1}};
  expect_one_wasp(
      fixed_model("head: detr", (0.8 - 0.485) / 0.229, {{{1, 2, 3}, {0, std::log(18.0F), 0, 0, 1, 9}}, boxes}),
      {48, 16, 80, 48}, 0.9);
  expect_one_wasp(fixed_model("head: rt-detr", 0.8, {boxes, {{1, 2, 2}, {0, std::log(3.0F), -9, -9}}}),
                  {48, 16, 80, 48}, 0.75);
}

TEST_F(DetectorTest, ExplainsAWrongManifestOrFile) {
  const Model model = fixed_model("head: yolov8", 1, {{{1, 2, 7}, std::vector<float>(14)}});
  EXPECT_THAT(testing::error_of([&] { load_detector(model, {})->detect_in(frame(), {Box::of(frame().size), 64}); }),
              HasSubstr("m.onnx: a yolov8 head with 2 classes gives [1, 6, N], but this model gives [1, 2, 7]"));
  write_file(model.file, "<html>");
  EXPECT_THAT(testing::error_of([&] { load_detector(model, {}); }), HasSubstr("m.onnx: not an ONNX model"));
}

TEST_F(DetectorTest, CompilesAgainWhenTheCacheIsDamaged) {
  if (runtimes().size() < 2) GTEST_SKIP() << "built without OpenVINO";
  const Model model = fixed_model("head: yolov5", 0.8, {{{1, 1, 7}, {20, 16, 16, 8, 0.9, 0.1, 0.5}}});
  for (int run = 0; run < 2; ++run) expect_one_wasp(model, {24, 24, 56, 40}, 0.45);
  const Path cached = *std::filesystem::directory_iterator(scratch_ / "cache/saccade/compiled-v1");
  write_file(cached, testing::text_of(cached).substr(7));
  expect_one_wasp(model, {24, 24, 56, 40}, 0.45);
}

TEST(PlanInput, SnapsToMultiplesAndNeverDoublesThePicture) {
  const InputContract any{.any_size = true};
  EXPECT_EQ(plan_input({1280, 720}, 240, any).tensor, (Size{416, 256}));
  EXPECT_EQ(plan_input({1280, 720}, 240, any).picture, (Size{416, 234}));
  EXPECT_EQ(plan_input({720, 1280}, 240, any).tensor, (Size{256, 416}));
  EXPECT_EQ(plan_input({352, 288}, 720, any).picture, (Size{352, 288}));
  EXPECT_EQ(plan_input({1, 1}, 240, any).tensor, (Size{32, 32}));
}

/// Real models on a real street.
class RealDetector : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!testing::test_data("")) GTEST_SKIP() << "SACCADE_TEST_DATA is not set";
    const testing::ScopedVariable models("SACCADE_MODELS", *testing::test_data("models"));
    yolox_ = find_model("yolox-nano");
    media::VideoReader reader(*testing::test_data("data/people/pets09_s2l1.avi"));
    reader.set_demand({0.2});
    for (int i = 0; i < 6; ++i) frames_.push_back(reader.next().value());
  }

  /// The share of the first detector's confident boxes that the second finds too.
  double agreement(Detector& first, Detector& second, double least_overlap) {
    const auto is_person = [](const Detector& detector, const Detection& found) {
      return detector.traits().classes.names[found.label] == "person";
    };
    int agreed = 0;
    int asked = 0;
    for (const Frame& frame : frames_) {
      const std::vector<Detection> others = second.detect_in(frame, {Box::of(frame.size), 416});
      for (const Detection& one : first.detect_in(frame, {Box::of(frame.size), 416})) {
        if (one.score < 0.6) continue;
        ++asked;
        agreed += std::ranges::any_of(others, [&](const Detection& other) {
          return is_person(first, one) == is_person(second, other) && overlap(one.box, other.box) > least_overlap;
        });
      }
    }
    EXPECT_GT(asked, 15);
    return 1.0 * agreed / asked;
  }

  Model yolox_;
  std::vector<Frame> frames_;
};

TEST_F(RealDetector, TuningTheGraphChangesNothingButTheWork) {
  const auto plain = load_detector(yolox_, {.runtime = {Kind::kOnnxRuntime}, .tune = false});
  const auto tuned = load_detector(yolox_, {.runtime = {Kind::kOnnxRuntime}});
  EXPECT_EQ(agreement(*plain, *tuned, 0.999), 1);
  EXPECT_LT(tuned->gflops(), plain->gflops());
  // Its makers give 1.08 GFLOPs at 416x416, which includes normalisation layers that export folds away.
  EXPECT_NEAR(plain->gflops() / frames_.size(), 1.08 * 544 / 416, 0.07);
}

TEST_F(RealDetector, RuntimesAgree) {
  if (runtimes().size() < 2) GTEST_SKIP() << "built without OpenVINO";
  const auto portable = load_detector(yolox_, {.runtime = {Kind::kOnnxRuntime}});
  EXPECT_EQ(agreement(*portable, *load_detector(yolox_, {.runtime = {Kind::kOpenVino, true}}), 0.999), 1);
  EXPECT_GT(agreement(*portable, *load_detector(yolox_, {.runtime = {Kind::kOpenVino}}), 0.85), 0.9);
}

TEST_F(RealDetector, TheNativeRuntimeAgreesToo) {
  if (!image::best_layers(true)) GTEST_SKIP() << "this CPU has no AVX2";
  const Kind asked = image::best_layers() ? Kind::kAuto : Kind::kNative;
  for (const char* classes : {"person", "all"}) {
    const auto native = load_detector(yolox_, {.classes = {classes}, .runtime = {asked}});
    EXPECT_GT(agreement(*load_detector(yolox_, {.classes = {classes}, .runtime = {Kind::kOnnxRuntime}}), *native, 0.9),
              0.95);
    EXPECT_EQ(native->traits().runtime, image::bf16_layers() ? "native bf16" : "native int16");
  }
}

TEST_F(RealDetector, TheHubsDetrSeesWhatYoloxSees) {
  const Model detr = find_model("detr-resnet-50");
  if (!detr.installed()) GTEST_SKIP() << "run 'saccade models pull detr-resnet-50' first";
  for (const Kind kind : runtimes()) {
    EXPECT_GT(agreement(*load_detector(yolox_, {}), *load_detector(detr, {.runtime = {kind}}), 0.5), 0.9);
  }
}

}  // namespace
}  // namespace saccade::inference
