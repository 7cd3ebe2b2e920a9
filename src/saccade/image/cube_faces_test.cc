#include "saccade/image/cube_faces.h"

#include <gmock/gmock.h>

#include <format>

#include "saccade/media/video_reader.h"
#include "saccade/testing/fixtures.h"
#include "saccade/testing/pictures.h"

namespace saccade::image {
namespace {

TEST(CubeFaces, AgreeWithFfmpeg) {
  constexpr Size kView{64, 64};
  const testing::Scratch scratch;
  const Path file =
      testing::ffmpeg("-f lavfi -i testsrc2=s=1024x512,format=gbrp,gblur=sigma=8 -frames:v 1", scratch / "all.png");
  const std::vector<Heading> headings{{0, 0}, {90, 0}, {180, 0}, {-45, 35}, {120, -60}, {0, 90}, {30, -90}};
  const std::vector<Frame> views = CubeFaces(headings, kView.width).project(media::VideoReader(file).next().value());
  ASSERT_EQ(views.size(), headings.size());
  for (size_t i = 0; i < views.size(); ++i) {
    const Path expected =
        testing::ffmpeg(std::format("-i {} -vf v360=e:flat:h_fov=90:v_fov=90:w=64:h=64:yaw={}:pitch={}", file.string(),
                                    headings[i].yaw_degrees, headings[i].pitch_degrees),
                        scratch / std::format("{}.png", i));
    EXPECT_LT(testing::difference(testing::rgb_of(views[i], kView),
                                  testing::rgb_of(media::VideoReader(expected).next().value(), kView)),
              0.006)
        << i;
  }
}

TEST(CubeFaces, BlendAcrossTheSeam) {
  synthetic::Picture halves({36, 18}, {1, 0, 1});
  halves.fill({0, 0, 18, 18}, {0, 1, 1});
  const Frame behind = CubeFaces({{180, 0}}, 9).project(halves.frame()).at(0);
  const auto middle_row = [&](int c) { return std::vector(behind.planes[c].data + 36, behind.planes[c].data + 45); };
  EXPECT_THAT(middle_row(0), ::testing::ElementsAre(255, 255, 255, 255, 128, 0, 0, 0, 0));
  EXPECT_THAT(middle_row(1), ::testing::ElementsAre(0, 0, 0, 0, 128, 255, 255, 255, 255));
  EXPECT_THAT(middle_row(2), ::testing::Each(255));
}

TEST(CubeFaces, KeepTheirPixelsAndTheFramesTime) {
  CubeFaces faces({{0, 90}}, 8);
  Frame white = synthetic::Picture({64, 32}, {1, 1, 1}).frame();
  white.time = 3s;
  white.duration = 0.5s;
  white.index = 6;
  const Frame view = faces.project(white).at(0);
  faces.project(synthetic::Picture({20, 20}, {0, 0, 0}).frame());
  EXPECT_THAT(testing::rgb_of(view, view.size), ::testing::Each(::testing::FloatNear(1, 1e-4)));
  EXPECT_EQ(view.size, (Size{8, 8}));
  EXPECT_EQ(view.time, 3s);
  EXPECT_EQ(view.duration, 0.5s);
  EXPECT_EQ(view.index, 6);
}

TEST(CubeFaces, RefuseAnEmptyView) {
  EXPECT_THAT(testing::error_of([] { CubeFaces({{}}, 0); }), ::testing::HasSubstr("not 0"));
}

}  // namespace
}  // namespace saccade::image
