#include "saccade/inference/classifier.h"

#include <gmock/gmock.h>

#include "saccade/base/text.h"
#include "saccade/inference/graph_builder.h"
#include "saccade/inference/softmax.h"
#include "saccade/media/video_reader.h"
#include "saccade/testing/fixtures.h"

namespace saccade::inference {
namespace {

using ::testing::FloatNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;

class ClassifierTest : public ::testing::Test {
 protected:
  /// A model that scores red, green and blue by their means.
  Model colour_model(const std::string& yaml, const Shape& shape = {1, 3}, int64_t side = 0) {
    GraphBuilder graph;
    graph.node("Reshape",
               {graph.node("GlobalAveragePool", {graph.input("in", {1, 3, side, side})}), graph.integers(shape)});
    graph.output("out", shape);
    write_file(scratch_ / "colour.onnx", graph.serialize());
    write_file(scratch_ / "colour.yaml", "head: classifier\n" + yaml);
    return find_model(scratch_ / "colour.onnx");
  }

  std::vector<float> classify_red(const Model& model, const PictureOptions& options = {}) {
    const auto levels = std::make_shared<std::array<uint8_t, 3>>(std::array<uint8_t, 3>{255, 0, 0});
    Frame frame{.size = {1, 1}, .pixels = levels};
    for (size_t c = 0; c < 3; ++c) frame.planes[c] = {&(*levels)[c], 1, frame.size};
    return Classifier(model, 1, {}, options).classify(frame);
  }

  const std::string colours_ = "classes: [red, green, blue]\n";
  const std::string unscaled_ = colours_ + "input: {mean: [0, 0, 0], std: [1, 1, 1]}\n";
  testing::Scratch scratch_;
  testing::ScopedVariable cache_{"XDG_CACHE_HOME", scratch_ / "cache"};
};

TEST_F(ClassifierTest, MakesProbabilitiesAsTheManifestSays) {
  EXPECT_THAT(classify_red(colour_model(unscaled_)), Pointwise(FloatNear(0.01), {0.576, 0.212, 0.212}));
  EXPECT_THAT(classify_red(colour_model(unscaled_ + "scores: sigmoid", {1, 3, 1, 1}), {.side = 32}),
              Pointwise(FloatNear(0.01), {0.731, 0.5, 0.5}));
  EXPECT_THAT(classify_red(colour_model(unscaled_ + "scores: probabilities")),
              Pointwise(FloatNear(0.01), {1.0, 0.0, 0.0}));
}

TEST_F(ClassifierTest, DoesNotFlattenWhatTheModelHasMadeProbabilitiesOf) {
  const std::map<std::string, std::vector<double>> expected{{"Softmax", {0.576, 0.212, 0.212}},
                                                            {"Sigmoid", {0.731, 0.5, 0.5}}};
  for (const auto& [last, probabilities] : expected) {
    const Model model = colour_model(unscaled_);
    GraphBuilder graph;
    const auto means = graph.node("Flatten", {graph.node("GlobalAveragePool", {graph.input("in", {1, 3, 0, 0})})});
    graph.node("Flatten", {graph.node(last, {means})});
    graph.output("out", {1, 3});
    write_file(model.file, graph.serialize());
    EXPECT_THAT(classify_red(model), Pointwise(FloatNear(0.01), probabilities)) << last;
  }
}

TEST(AsDistribution, TakesTheSoftmaxOnlyOnce) {
  const std::vector<float> shares = as_distribution(std::array{3.0F, -1.0F, 0.5F});
  EXPECT_NEAR(shares[0], 0.909, 0.001);
  EXPECT_EQ(as_distribution(shares), shares);
}

TEST_F(ClassifierTest, SaysWhatIsWrong) {
  using testing::error_of;
  EXPECT_THAT(error_of([&] { colour_model(""); }), HasSubstr("'classes' is missing"));
  EXPECT_THAT(error_of([&] { classify_red(colour_model("classes: imagenet")); }),
              HasSubstr("scores 3 classes, but its manifest names 1000"));
  EXPECT_THAT(error_of([&] { classify_red(colour_model(colours_, {3, 1})); }), HasSubstr("gives [1, N]"));
  EXPECT_THAT(error_of([&] { classify_red(colour_model(colours_ + "scores: probabilities")); }),
              HasSubstr("no probability"));
  EXPECT_THAT(error_of([&] { classify_red(colour_model(colours_, {1, 3}, 64), {.side = 96}); }),
              HasSubstr("takes only 64x64"));
  EXPECT_THAT(error_of([&] { classify_red(colour_model(colours_), {.side = 0}); }), HasSubstr("from 32 to 4096"));
}

TEST_F(ClassifierTest, IdentityFollowsTheManifestAndTheWeights) {
  const std::string identity = identity_of(colour_model(colours_));
  EXPECT_EQ(identity_of(colour_model(colours_)), identity);
  EXPECT_NE(identity_of(colour_model(unscaled_)), identity);
  EXPECT_NE(identity_of(colour_model(colours_, {1, 3, 1, 1})), identity);

  const Model absent = find_model(kDefaultClassifier);
  ASSERT_FALSE(absent.installed());
  const std::string before = identity_of(absent);
  std::filesystem::create_directories(absent.file.parent_path());
  write_file(absent.file, "weights");
  EXPECT_EQ(identity_of(find_model(kDefaultClassifier)), before);
}

TEST(ResNet18, NamesPhotos) {
  const Model model = find_model(kDefaultClassifier);
  const std::optional<Path> photos = testing::test_data("data/photos");
  if (!model.installed() || !photos) GTEST_SKIP() << "needs 'saccade models pull resnet18' and SACCADE_TEST_DATA";
  const Classifier classifier(model, 1);
  EXPECT_EQ(classifier.classes().at(1), "goldfish");
  const std::string labels = testing::text_of(*photos / "labels.tsv");
  const std::vector<std::string_view> rows = split(trim(labels), "\n");
  int tried = 0, right = 0;
  for (size_t row = 1; row < rows.size(); row += 10, ++tried) {
    const std::vector<std::string_view> cells = split(rows[row], "\t");
    const std::vector<float> scores = classifier.classify(media::VideoReader(*photos / cells[0]).next().value());
    right += std::ranges::max_element(scores) - scores.begin() == to_number(cells[1]) ? 1 : 0;
  }
  EXPECT_GE(right, 0.7 * tried);
}

}  // namespace
}  // namespace saccade::inference
