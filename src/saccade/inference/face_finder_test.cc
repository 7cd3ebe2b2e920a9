#include "saccade/inference/face_finder.h"

#include <gmock/gmock.h>

#include <format>

#include "saccade/counting/synthetic/picture.h"
#include "saccade/inference/graph_builder.h"
#include "saccade/media/video_reader.h"
#include "saccade/testing/fixtures.h"

namespace saccade::inference {
namespace {

/// A 64x64 model that always sees a small sure face, a large one twice over, and one that it doubts.
Model staged_faces(const testing::Scratch& scratch) {
  GraphBuilder graph;
  const auto zero = graph.node(
      "Mul", {graph.node("ReduceMax", {graph.input("in", {1, 3, 64, 64})}, {{"keepdims", 0}}), graph.scalar(0)});
  struct Sighting {
    int64_t stride, cell;
    float score;
  };
  const std::vector<Sighting> sightings{{8, 0, 0.99F}, {16, 6, 0.9F}, {32, 1, 0.85F}, {8, 4 + 3 * 8, 0.3F}};
  for (const auto& [kind, width] : {std::pair{"cls", 1}, {"obj", 1}, {"bbox", 4}, {"kps", 10}}) {
    for (const int64_t stride : {8, 16, 32}) {
      const int64_t cells = (64 / stride) * (64 / stride);
      std::vector<float> values(cells * width, width == 10 ? 0.25F : 0);
      for (const Sighting& seen : sightings) {
        if (seen.stride != stride) continue;
        if (width == 1) values[seen.cell] = seen.score;
        const float log_side = stride == 16 ? std::log(2.0F) : 0;
        if (width == 4) std::ranges::copy(std::array{0.5F, 0.5F, log_side, log_side}, &values[4 * seen.cell]);
      }
      graph.node("Add", {graph.floats({1, cells, width}, values), zero});
      graph.output(std::format("{}_{}", kind, stride), {1, cells, width});
    }
  }
  write_file(scratch / "faces.onnx", graph.serialize());
  write_file(scratch / "faces.yaml", "head: yunet\ninput: {size: 64x64}");
  return find_model(scratch / "faces.onnx");
}

TEST(FaceFinder, ReadsYunetLargestFirst) {
  const testing::Scratch scratch;
  const testing::ScopedVariable cache("XDG_CACHE_HOME", scratch / "cache");
  const std::vector<Face> faces =
      FaceFinder(staged_faces(scratch), 1).find(synthetic::Picture({128, 96}, {0, 0, 0}).frame());
  ASSERT_EQ(faces.size(), 2U);
  EXPECT_GT(overlap(faces[0].box, {48, 16, 112, 80}), 0.98);
  EXPECT_NEAR(faces[0].score, 0.9, 0.01);
  EXPECT_THAT(faces[0].landmarks, ::testing::Each(Point{72, 40}));
  EXPECT_GT(overlap(faces[1].box, {0, 0, 16, 16}), 0.98);
}

TEST(FaceFinder, FindsARealFaceInATurnedFile) {
  const Model model = find_model(kDefaultFaceFinder);
  const std::optional<Path> video = testing::test_data("data/pose/dumbbell_lateral_raise.mp4");
  if (!model.installed() || !video) GTEST_SKIP() << "needs yunet and SACCADE_TEST_DATA";
  FaceFinder finder(model, 1);
  const std::vector<Face> faces = finder.find(media::VideoReader(*video).next().value());
  ASSERT_EQ(faces.size(), 1U);
  for (const Point landmark : faces[0].landmarks) EXPECT_TRUE(faces[0].box.contains(landmark));
  EXPECT_LT(faces[0].landmarks[0].x, faces[0].landmarks[1].x);
  EXPECT_LT(faces[0].landmarks[0].y, faces[0].landmarks[3].y);

  const testing::Scratch scratch;
  const Path sideways =
      testing::ffmpeg(std::format("-i {} -frames:v 1 -vf transpose=clock", video->string()), scratch / "sideways.mp4");
  const Path turned =
      testing::ffmpeg(std::format("-display_rotation 90 -i {} -c copy", sideways.string()), scratch / "turned.mp4");
  EXPECT_GT(overlap(finder.find(media::VideoReader(turned).next().value()).at(0).box, faces[0].box), 0.8);
  EXPECT_TRUE(finder.find(synthetic::Picture({3000, 2}, {0.5F, 0.5F, 0.5F}).frame()).empty());
}

TEST(AlignedFace, IsTheSameWhateverTheTiltAndSize) {
  constexpr Size kCrop{32, 32};
  const auto crop_of = [&](Point centre, Point down) {
    const auto at = [&](double x, double y) { return centre + Point{down.y, -down.x} * x + down * y; };
    const Face face{.landmarks = {at(-0.5, 0), at(0.5, 0), at(0, 0.5), at(-0.4, 1), at(0.4, 1)}};
    synthetic::Picture picture({400, 300}, {0, 0, 0});
    const double spot = 0.6 * length(down);
    picture.fill(Box::around(face.landmarks[0], spot, spot), {1, 0, 0});
    picture.fill(Box::around(face.landmarks[4], spot, spot), {0, 0, 1});
    return aligned_face(picture.frame(), face, kCrop);
  };
  // The last runs over the frame's edge.
  for (const auto& [centre, down] : {std::pair<Point, Point>{{200, 100}, {0, 60}},
                                     {{150, 150}, {30, 30}},
                                     {{200, 150}, {-20, 0}},
                                     {{45, 30}, {0, 50}}}) {
    const std::vector<uint32_t> pixels = crop_of(centre, down);
    ASSERT_EQ(pixels.size(), kCrop.area());
    EXPECT_EQ(pixels[12 * 32 + 10], 0xFFFF0000);
    EXPECT_EQ(pixels[23 * 32 + 20], 0xFF0000FF);
    EXPECT_EQ(pixels[12 * 32 + 21], 0xFF000000);
    EXPECT_EQ(pixels[0], 0xFF000000);
  }
  EXPECT_THAT(testing::error_of([&] { crop_of({9, 9}, {0, 0}); }), ::testing::HasSubstr("span no area"));
}

}  // namespace
}  // namespace saccade::inference
