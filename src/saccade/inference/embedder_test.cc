#include "saccade/inference/embedder.h"

#include <gmock/gmock.h>

#include <numeric>
#include <thread>

#include "saccade/image/frame_scaler.h"
#include "saccade/inference/graph_builder.h"
#include "saccade/media/video_reader.h"
#include "saccade/testing/fixtures.h"

namespace saccade::inference {
namespace {

using ::testing::FloatNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;

class EmbedderTest : public ::testing::Test {
 protected:
  /// A 2x1 model whose output is its input, in this shape.
  Model echo_model(const std::string& yaml, const Shape& shape = {1, 6}) {
    GraphBuilder graph;
    graph.node("Reshape", {graph.input("in", {1, 3, 1, 2}), graph.integers(shape)});
    graph.output("out", shape);
    write_file(scratch_ / "echo.onnx", graph.serialize());
    write_file(scratch_ / "echo.yaml", yaml);
    return find_model(scratch_ / "echo.onnx");
  }

  const std::string plain_ = "head: embedding\ninput: {mean: [0, 0, 0], std: [1, 1, 1]}";
  testing::Scratch scratch_;
  testing::ScopedVariable cache_{"XDG_CACHE_HOME", scratch_ / "cache"};
};

TEST_F(EmbedderTest, StretchesThePictureAndGivesUnitLength) {
  Embedder embedder(echo_model(plain_), 1);
  EXPECT_EQ(embedder.input_size(), (Size{2, 1}));
  EXPECT_EQ(embedder.dimensions(), 6);
  const std::vector<uint32_t> pixels{0xFF3C0000, 0xFF000050, 0xFF3C0000, 0xFF000050};
  EXPECT_THAT(embedder.embed(pixels, {2, 2}), Pointwise(FloatNear(0.01), {0.6, 0.0, 0.0, 0.0, 0.0, 0.8}));
  EXPECT_THAT(embedder.embed(std::vector<uint32_t>(1), {1, 1}), ::testing::Each(FloatNear(1 / std::sqrt(6), 1e-6)));
}

TEST_F(EmbedderTest, KeepsThreadsApart) {
  Embedder embedder(echo_model(plain_), 1);
  std::vector<std::jthread> threads(3);
  for (size_t channel = 0; channel < threads.size(); ++channel) {
    threads[channel] = std::jthread([&, channel] {
      const std::vector<uint32_t> pixels{0xFF0000U >> (8 * channel), 0};
      for (int i = 0; i < 100; ++i) EXPECT_NEAR(embedder.embed(pixels, {2, 1})[2 * channel], 1, 1e-4);
    });
  }
}

TEST_F(EmbedderTest, SaysWhatIsWrong) {
  using testing::error_of;
  EXPECT_THAT(error_of([&] { Embedder(echo_model(plain_, {1, 3, 2}), 1).dimensions(); }), HasSubstr("gives [1, N]"));
  EXPECT_THAT(error_of([&] { Embedder(echo_model(plain_), 1).embed({}, {2, 2}); }), HasSubstr("no picture of 2x2"));
  EXPECT_THAT(error_of([&] { Embedder(find_model("yolox-nano"), 1); }), HasSubstr("'head: embedding'"));
  EXPECT_THAT(error_of([&] { load_detector(find_model(kDefaultEmbedder), {}); }), HasSubstr("is no detector"));
}

TEST(Dinov2, MatchesAPlainForwardPassAndKnowsACopy) {
  const Model model = find_model(kDefaultEmbedder);
  if (!model.installed()) GTEST_SKIP() << "run 'saccade models pull dinov2-small' first";
  Embedder embedder(model, 1);
  constexpr Size kInput{168, 168};
  ASSERT_EQ(embedder.input_size(), kInput);

  std::vector<uint32_t> pattern;
  for (uint32_t y = 0; y < kInput.height; ++y) {
    for (uint32_t x = 0; x < kInput.width; ++x) pattern.push_back(x << 16U | y << 8U | (x / 24 + y / 24) % 2 * 255);
  }
  std::vector<float> start = embedder.embed(pattern, kInput);
  ASSERT_EQ(start.size(), 384U);
  start.resize(8);
  // From a forward pass in float64. The margin is for CPUs that run it in bf16.
  EXPECT_THAT(start,
              Pointwise(FloatNear(0.01), {-0.0422, 0.0386, -0.0224, -0.0477, -0.0278, -0.0046, -0.0027, 0.0354}));

  const testing::Scratch scratch;
  const auto embed = [&](const std::string& source, const char* name) {
    const Path file = testing::ffmpeg("-f lavfi -i " + source + " -frames:v 1", scratch / name);
    const Frame frame = media::VideoReader(file).next().value();
    std::vector<uint32_t> pixels(frame.size.area());
    image::FrameScaler().render(frame, frame.size, pixels);
    return embedder.embed(pixels, frame.size);
  };
  const std::vector<float> original = embed("mandelbrot", "original.png");
  const auto likeness = [&](const std::vector<float>& other) {
    return std::inner_product(original.begin(), original.end(), other.begin(), 0.0);
  };
  EXPECT_GT(likeness(embed("mandelbrot,crop=560:420,vflip,scale=320:240", "copy.jpg")), 0.75);
  EXPECT_LT(likeness(embed("testsrc2", "other.png")), 0.5);
}

}  // namespace
}  // namespace saccade::inference
