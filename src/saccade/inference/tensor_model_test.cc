#include "saccade/inference/tensor_model.h"

#include <gmock/gmock.h>

#include "saccade/inference/graph_builder.h"
#include "saccade/testing/fixtures.h"

namespace saccade::inference {
namespace {

TEST(TensorModel, RunsOnInputsOfChangingShapesOnEachRuntime) {
  const testing::Scratch scratch;
  const testing::ScopedVariable cache("XDG_CACHE_HOME", scratch / "cache");
  GraphBuilder graph;
  const GraphBuilder::Value table = graph.input("table", {0});
  graph.node("Gather", {table, graph.integer_input("indices", {0})});
  graph.output("picked", {0});
  write_file(scratch / "pick.onnx", graph.serialize());

  for (const auto kind : {RuntimeOptions::Kind::kNative, RuntimeOptions::Kind::kOnnxRuntime}) {
    const TensorModel model(scratch / "pick.onnx", {kind}, 1, {});
    const auto run = [&](const std::vector<TensorInput>& inputs) {
      std::vector<float> picked;
      model.use([&](Session& session) {
        const std::span<const float> values = session.run(inputs).at(0).values;
        picked.assign(values.begin(), values.end());
      });
      return picked;
    };
    const std::vector<float> values{5, 6, 7};
    const std::vector<int64_t> two{2, 0}, one{1};
    EXPECT_THAT(run({{{3}, values}, {{2}, two}}), ::testing::ElementsAre(7, 5));
    EXPECT_THAT(run({{{3}, values}, {{1}, one}}), ::testing::ElementsAre(6));
    EXPECT_THAT(testing::error_of([&] { run({{{3}, values}}); }), ::testing::HasSubstr("pick.onnx: it takes 2 inputs"));
  }
}

}  // namespace
}  // namespace saccade::inference
