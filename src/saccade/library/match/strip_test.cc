#include "saccade/library/match/strip.h"

#include <gmock/gmock.h>

#include "saccade/testing/fixtures.h"

namespace saccade::match {
namespace {

/// A bright disc that crosses a slope.
Strip drifting_disc(int count) {
  constexpr Size kSize{32, 24};
  Strip strip;
  for (int index = 0; index < count; ++index) {
    Picture picture{kSize};
    for (int y = 0; y < kSize.height; ++y) {
      for (int x = 0; x < kSize.width; ++x) {
        const double apart = std::hypot(x - index % kSize.width, y - 12);
        picture.luma.push_back(static_cast<uint8_t>(30 + 2 * x + y + 120 * std::exp(-apart * apart / 18)));
      }
    }
    strip.add(index * 333ms, std::move(picture));
  }
  return strip;
}

TEST(Strip, KeepsTimesExactlyAndPicturesNearlyInLittleSpace) {
  const Strip strip = drifting_disc(130);
  const std::string bytes = strip.encode();
  EXPECT_LT(bytes.size(), strip.count() * strip.size().area() / 8);
  const Strip back = Strip::decode(bytes);
  ASSERT_EQ(back.count(), strip.count());
  for (int index = strip.count() - 1; index >= 0; --index) {
    EXPECT_DOUBLE_EQ(back.time(index).count(), strip.time(index).count());
    EXPECT_LT(distance(back.picture(index), strip.picture(index)), 2.5);
  }
}

TEST(PictureStore, GivesBackWhatOverflowedItsMemory) {
  const Strip source = drifting_disc(6);
  PictureStore store(2 * source.size().area());
  for (int index = 0; index < 5; ++index) store.add(source.picture(index));
  store.add({{1, 2}, {7, 8}, {0xFF102030, 0xFF405060}});
  for (const int index : {1, 3}) store.replace(index, source.picture(5));
  for (int index = 0; index < 5; ++index)
    EXPECT_EQ(store.at(index).luma, source.picture(index % 2 == 1 ? 5 : index).luma);
  EXPECT_THAT(store.at(5).colour, ::testing::ElementsAre(0xFF102030, 0xFF405060));
}

TEST(Strip, FindsThePictureNearestATime) {
  const Strip strip = drifting_disc(4);
  EXPECT_EQ(strip.nearest(-5s), 0);
  EXPECT_EQ(strip.nearest(0.45s), 1);
  EXPECT_EQ(strip.nearest(0.55s), 2);
  EXPECT_EQ(strip.nearest(9s), 3);
  EXPECT_EQ(strip.first_from(9s), 4);
}

TEST(Strip, RefusesDamageCleanly) {
  const auto read_all = [](const std::string& bytes) {
    const Strip strip = Strip::decode(bytes);
    for (int index = 0; index < strip.count(); ++index)
      EXPECT_EQ(strip.picture(index).luma.size(), strip.size().area());
  };
  std::string bytes = drifting_disc(60).encode();
  testing::fuzz({bytes, drifting_disc(1).encode()}, read_all);
  bytes[bytes.size() - 20] ^= 1;
  EXPECT_THAT(testing::error_of([&] { read_all(bytes); }), ::testing::HasSubstr("damaged"));
}

}  // namespace
}  // namespace saccade::match
