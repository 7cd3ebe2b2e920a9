#include <gmock/gmock.h>

#include <random>

#include "saccade/image/layers.h"
#include "saccade/inference/graph_builder.h"
#include "saccade/inference/network.h"
#include "saccade/inference/runtime.h"
#include "saccade/inference/stacking.h"

namespace saccade::inference {
namespace {

/// A random network with every layer that the native runtime has.
class RandomNetwork {
 public:
  RandomNetwork(Size input, int planes = 3, const char* pool = "MaxPool") {
    const Value stem = silu(conv(graph_.input("in", {1, planes, input.height, input.width}), {16, planes, 6, 6}, 2, 2));
    const Value half = silu(conv(silu(conv(stem, {16, 1, 3, 3}, 2, 1, 16)), {64, 16, 1, 1}));
    const Value summed =
        graph_.node("Add", {silu(conv(silu(conv(half, {64, 1, 3, 3}, 1, 1, 64)), {64, 64, 1, 1})), half});
    const Value small = silu(conv(silu(conv(summed, {64, 1, 3, 3}, 2, 1, 64)), {32, 64, 1, 1}));
    const Value pooled = graph_.node(pool, {small}, {{"kernel_shape", Shape(2, 5)}, {"pads", Shape(4, 2)}});
    const Value large = graph_.node("Resize", {pooled, "", graph_.floats({4}, std::array{1.0F, 1.0F, 2.0F, 2.0F})});
    const Value joined = graph_.node("Concat", {silu(conv(half, {5, 64, 1, 1})), large, summed}, {{"axis", 1}});
    graph_.node("Transpose", {graph_.node("Concat", {head(joined, 101), head(small, 32)}, {{"axis", 2}})},
                {{"perm", Shape{0, 2, 1}}});
    graph_.output("out", {1, 0, 0});
  }

  [[nodiscard]] std::string onnx() const { return graph_.serialize(); }

 private:
  using Value = GraphBuilder::Value;

  Value noise(const Shape& shape, int64_t count, float spread) {
    std::vector<float> values(count);
    for (float& value : values) value = std::normal_distribution<float>(0, spread)(random_);
    return graph_.floats(shape, values);
  }
  Value conv(const Value& x, const Shape& kernel, int64_t stride = 1, int64_t padding = 0, int64_t groups = 1) {
    const int64_t inputs = kernel[1] * kernel[2] * kernel[3];
    return graph_.node(
        "Conv",
        {x, noise(kernel, kernel[0] * inputs, 1.4F / std::sqrt(1.0F * inputs)), noise({kernel[0]}, kernel[0], 0.3F)},
        {{"strides", Shape(2, stride)}, {"pads", Shape(4, padding)}, {"group", groups}});
  }
  Value silu(const Value& x) { return graph_.node("Mul", {x, graph_.node("Sigmoid", {x})}); }
  Value head(const Value& x, int64_t channels) {
    const Value both =
        graph_.node("Concat", {conv(x, {4, channels, 1, 1}), graph_.node("Sigmoid", {conv(x, {19, channels, 1, 1})})},
                    {{"axis", 1}});
    return graph_.node("Reshape", {both, graph_.integers({1, 23, -1})});
  }

  GraphBuilder graph_;
  std::mt19937 random_{1};
};

void expect_agreement_with_onnx_runtime(const std::optional<image::LayerKernels>& layers, double tolerance) {
  if (!layers) GTEST_SKIP() << "this CPU lacks the instructions";
  std::mt19937 random(2);
  for (const auto& [size, planes] : {std::pair(Size{32, 32}, 3), {{160, 32}, 3}, {{64, 96}, 4}}) {
    const std::string onnx = RandomNetwork(size, planes).onnx();
    const auto native = open_native(onnx, layers);
    const auto plain = open_onnx_runtime(onnx, false, 1);
    for (const float spread : {1.0F, 0.0F, 1.0F}) {
      Tensor input = Tensor::zeros({1, planes, size.height, size.width});
      for (float& value : input.values) value = spread * std::normal_distribution<float>()(random);
      const TensorView ours = native->run_one(input).at(0);
      const TensorView theirs = plain->run_one(input).at(0);
      ASSERT_EQ(ours.shape, theirs.shape);
      double worst = 0;
      for (size_t i = 0; i < ours.values.size(); ++i) {
        const double error = std::abs(ours.values[i] - theirs.values[i]) / (1 + std::abs(theirs.values[i]));
        if (!(error <= worst)) worst = error;
      }
      EXPECT_LT(worst, tolerance);
    }
  }
}

TEST(Network, TheWorkForEachPixelIsThatOfAFixedSize) {
  const Network network(find_model("saccade-nano"));
  EXPECT_NEAR(network.at_any_size().gflops * 96 * 64 / network.at_size({96, 64}).gflops, 1, 1e-9);
}

TEST(NativeSession, AgreesWithOnnxRuntimeInBf16) { expect_agreement_with_onnx_runtime(image::bf16_layers(), 0.05); }
TEST(NativeSession, AgreesWithOnnxRuntimeInInt16) { expect_agreement_with_onnx_runtime(image::int16_layers(), 0.02); }
TEST(NativeSession, AgreesWithOnnxRuntimeInF16) { expect_agreement_with_onnx_runtime(image::portable_layers(), 0.02); }

Tensor grey_with_patches(Size size) {
  Tensor input = Tensor::zeros({1, 4, size.height, size.width});
  for (size_t i = 0; i < input.values.size(); ++i) {
    const size_t x = i % size.width, y = i / size.width % size.height, plane = i / size.area();
    const bool patch = x % 48 > 20 && y % 40 > 18;
    input.values[i] = plane == 3 ? (patch ? 255 : 64) : patch ? 200 - 40 * plane : 90 + (x * 7 + y * 13) % 9;
  }
  return input;
}

TEST(NativeSession, RunsTheBuiltInDetectorInInt8AtAnySize) {
  const std::string onnx = Network(find_model("saccade-nano")).at_any_size().onnx;
  const auto plain = open_onnx_runtime(onnx, false, 1);
  for (const auto& layers :
       {std::optional(image::portable_int8_layers()), image::int8_layers(false), image::int8_layers()}) {
    if (!layers) GTEST_SKIP() << "this CPU has no AVX2";
    const auto native = open_native(onnx, {}, layers);
    EXPECT_EQ(native->runtime(), "native int8");
    for (const Size size : {Size{96, 64}, {192, 160}, {32, 96}, {96, 64}}) {
      const Tensor input = grey_with_patches(size);
      const TensorView ours = native->run_one(input).at(0), theirs = plain->run_one(input).at(0);
      ASSERT_EQ(ours.shape, theirs.shape);
      double worst_score = 0;
      for (size_t i = 4; i < ours.values.size(); i += ours.shape.back())
        worst_score = std::max<double>(worst_score, std::abs(ours.values[i] - theirs.values[i]));
      EXPECT_LT(worst_score, 0.12);
    }
  }
}

TEST(Stacking, GivesEachInputWhatItWouldGetAlone) {
  const std::string onnx = RandomNetwork({32, 64}, 4).onnx();
  std::array inputs{grey_with_patches({32, 64}), Tensor::zeros({1, 4, 64, 32})};
  for (float& value : inputs[0].values) value /= 255;
  const std::array<const Tensor*, 2> both{inputs.data(), &inputs[1]};
  const auto alone = open_onnx_runtime(onnx, false, 1);
  const auto outputs = unstacked(open_onnx_runtime(with_open_batch(onnx), false, 1)->run_one(stacked(both)), 2).value();
  const auto batched = open_onnx_runtime(onnx, false, 1)->run_batch(both);
  for (size_t i = 0; i < inputs.size(); ++i) {
    const TensorView own = alone->run_one(inputs[i]).at(0);
    EXPECT_EQ(outputs[i].at(0).shape, own.shape);
    EXPECT_THAT(outputs[i][0].values, ::testing::Pointwise(::testing::FloatNear(1e-3F), own.values));
    EXPECT_EQ(batched[i], outputs[i]);
  }
}

TEST(NativeSession, LeavesOtherNetworksToOtherRuntimes) {
  const std::string onnx = RandomNetwork({32, 32}, 3, "AveragePool").onnx();
  EXPECT_EQ(open_native(onnx, image::LayerKernels()), nullptr);
  EXPECT_EQ(open_session(onnx, {}, 1)->run_one(Tensor::zeros({1, 3, 32, 32})).at(0).shape, (Shape{1, 80, 23}));
}

}  // namespace
}  // namespace saccade::inference
