#include "saccade/inference/chain.h"

#include <gmock/gmock.h>

#include <random>

#include "saccade/inference/graph_builder.h"
#include "saccade/inference/piece_runner.h"
#include "saccade/testing/fixtures.h"

namespace saccade::inference {
namespace {

const Shape kMapShape{1, 4, 6, 6};
constexpr RuntimeOptions kExactRuntime{RuntimeOptions::Kind::kOnnxRuntime, true};

Tensor random_tensor(const Shape& shape, std::mt19937& random) {
  Tensor tensor = Tensor::zeros(shape);
  for (float& value : tensor.values) value = std::uniform_real_distribution<float>(-0.5F, 0.5F)(random);
  return tensor;
}

/// Convolutions with skips from anywhere before, and three outputs of which the deepest is declared first.
std::string random_graph(std::mt19937& random) {
  GraphBuilder graph;
  std::vector<std::string> maps{graph.input("picture", kMapShape)};
  for (int layer = 0; layer < 7; ++layer) {
    const Tensor kernel = random_tensor({4, 4, 1, 1}, random);
    const std::string mixed = graph.node("Conv", {maps.back(), graph.floats(kernel.shape, kernel.values)});
    maps.push_back(graph.node("Tanh", {graph.node("Add", {mixed, maps[random() % maps.size()]})}));
  }
  for (const auto& [name, depth] : {std::pair("deep", 7), {"early", 2}, {"middle", 4}}) {
    graph.node("GlobalAveragePool", {maps[depth]});
    graph.output(name, {1, 4, 1, 1});
  }
  return graph.serialize();
}

/// Only what the outline says crosses a cut gets across it.
Tensors run_in_pieces(const Chain& chain, const std::vector<size_t>& cuts, Outputs wanted, Tensors carried) {
  Tensors results;
  for (size_t first = 0; const size_t last : cuts) {
    PieceRunner(chain.piece(std::exchange(first, last), last, wanted), kExactRuntime).run(carried);
    for (const auto& [name, from_cut] : chain.outline().outputs) {
      if (carried.contains(name)) results[name] = carried.at(name);
    }
    const std::vector<std::string> crossing = chain.outline().crossing(last, wanted);
    std::erase_if(carried, [&](const auto& tensor) { return std::ranges::count(crossing, tensor.first) == 0; });
  }
  return results;
}

TEST(Chain, SplitOutputEqualsUnsplitOutput) {
  std::mt19937 random(9);
  size_t widest_cut = 0;
  for (int round = 0; round < 30; ++round) {
    const std::string onnx = random_graph(random);
    const Tensors input{{"picture", random_tensor(kMapShape, random)}};
    const std::unique_ptr<Session> whole = open_session(onnx, kExactRuntime, 1);
    const std::vector<TensorView> expected = whole->run_one(input.at("picture"));

    const Chain chain(onnx);
    const size_t units = chain.outline().units.size();
    const Outputs wanted = 1 + random() % 7;
    std::vector<size_t> cuts{random() % units, random() % units, units};
    std::ranges::sort(cuts);
    widest_cut = std::max(widest_cut, chain.outline().crossing(cuts[1], wanted).size());
    const Tensors split = run_in_pieces(chain, cuts, wanted, input);
    ASSERT_EQ(split.size(), std::popcount(wanted));
    for (size_t index = 0; index < expected.size(); ++index) {
      if ((wanted >> index & 1U) == 0) continue;
      EXPECT_THAT(split.at(chain.outline().outputs[index].name).values,
                  ::testing::Pointwise(::testing::FloatNear(1e-6), expected[index].values));
    }
  }
  EXPECT_GE(widest_cut, 3U);
}

TEST(Chain, AnEarlyOutputNeedsNoLaterUnit) {
  std::mt19937 random(1);
  const Chain chain(random_graph(random));
  const Outline& outline = chain.outline();
  ASSERT_EQ(outline.units.size(), 10U);
  EXPECT_EQ(outline.end_of(0b010), 3U);
  EXPECT_EQ(outline.end_of(0b100), 6U);
  EXPECT_EQ(outline.units[2].serves, 0b010U);
  EXPECT_TRUE(outline.crossing(3, 0b010).empty());
}

TEST(Chain, DoesNotCutWhereIntegersWouldCross) {
  GraphBuilder graph;
  std::mt19937 random(1);
  const Tensor kernel = random_tensor({4, 4, 1, 1}, random);
  const auto convolve = [&](const std::string& map) {
    return graph.node("Conv", {map, graph.floats(kernel.shape, kernel.values)});
  };
  const std::string first = convolve(graph.input("picture", {1, 4, 0, 0}));
  const std::string shape = graph.node("Shape", {first});
  convolve(graph.node("Reshape", {convolve(convolve(first)), shape}));
  graph.output("map", {1, 4, 0, 0});
  const Chain chain(graph.serialize());
  ASSERT_EQ(chain.outline().units.size(), 2U);
  const Tensors input{{"picture", random_tensor(kMapShape, random)}};
  EXPECT_EQ(run_in_pieces(chain, {1, 2}, 1, input), run_in_pieces(chain, {2}, 1, input));
}

TEST(Chain, RefusesWhatIsNoModel) {
  EXPECT_THAT(testing::error_of([] { Chain("not a model"); }), ::testing::HasSubstr("not an ONNX model"));
}

}  // namespace
}  // namespace saccade::inference
