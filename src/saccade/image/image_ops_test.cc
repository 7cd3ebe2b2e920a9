#include "saccade/image/image_ops.h"

#include <gmock/gmock.h>

#include "saccade/image/components.h"

namespace saccade::image {
namespace {

using ::testing::ElementsAre;

TEST(Image, AViewSkipsThePaddingOfAPlane) {
  const std::array<uint8_t, 6> bytes{1, 2, 99, 3, 4, 99};
  const Image<uint8_t> copy = plane_view<uint8_t>({bytes.data(), 3, {2, 2}});
  EXPECT_THAT(pixels_of(copy), ElementsAre(1, 2, 3, 4));
}

TEST(Image, TurnsClockwise) {
  const Image<uint8_t> upright = turned(Image<uint8_t>{{1, 2, 3}, {4, 5, 6}});
  EXPECT_EQ(size_of(upright), (Size{2, 3}));
  EXPECT_THAT(pixels_of(upright), ElementsAre(4, 1, 5, 2, 6, 3));
}

TEST(Image, ABlurKeepsTheSumAndHasTheVarianceAskedFor) {
  Image<float> point = filled<float>({41, 41});
  point(20, 20) = 1;
  for (const double sigma : {0.5, 1.0, 3.0}) {
    const Image<float> spread = blurred(point, sigma, 0);
    double variance = 0;
    for (int x = 0; x < spread.cols(); ++x) variance += spread(20, x) * (x - 20) * (x - 20);
    EXPECT_NEAR(spread.row(20).sum(), 1, 1e-5);
    EXPECT_NEAR(std::sqrt(variance), sigma, 0.03 * sigma);
  }
}

TEST(Image, SamplesBetweenPixelsAndBeyondTheEdge) {
  const Image<float> corners{{0, 10}, {20, 30}};
  EXPECT_FLOAT_EQ(sample(corners, 0.5F, 0.25F), 10);
  EXPECT_FLOAT_EQ(sample(corners, 7, -3), 10);
  const Image<uint8_t> widened = resampled(filled<uint8_t>({2, 2}, 50), {2, 1}, {0, 0, 2, 1}, 9);
  EXPECT_THAT(pixels_of(widened), ElementsAre(50, 9));
}

TEST(Components, JoinPixelsWithinReach) {
  const Image<uint8_t> mask{{1, 0, 0, 0, 0}, {0, 1, 0, 1, 1}};
  const std::vector<Component> apart = connected_components(mask, 1);
  ASSERT_EQ(apart.size(), 2);
  EXPECT_EQ(apart[0].box, (Box{0, 0, 2, 2}));
  EXPECT_EQ(apart[1].box, (Box{3, 1, 5, 2}));
  EXPECT_THAT(connected_components(mask, 2), ElementsAre(::testing::Field(&Component::pixels, 4)));
}

TEST(Components, ClearingTheBorderSparesWhatTouchesItOnlyByACorner) {
  Image<uint8_t> mask{{0, 1, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
  clear_border(mask);
  EXPECT_EQ(mask.count(), 1);
  EXPECT_EQ(mask(2, 2), 1);
}

}  // namespace
}  // namespace saccade::image
