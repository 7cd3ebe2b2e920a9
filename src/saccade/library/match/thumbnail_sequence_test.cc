#include "saccade/library/match/thumbnail_sequence.h"

#include <gmock/gmock.h>

#include "saccade/image/image_ops.h"
#include "saccade/testing/fixtures.h"

namespace saccade::match {
namespace {

/// A bright disc that crosses a slope.
ThumbnailSequence drifting_disc(int count) {
  constexpr Size kSize{32, 24};
  ThumbnailSequence thumbnails;
  for (int index = 0; index < count; ++index) {
    Image<uint8_t> picture(kSize.height, kSize.width);
    for (int y = 0; y < kSize.height; ++y) {
      for (int x = 0; x < kSize.width; ++x) {
        const double apart = std::hypot(x - index % kSize.width, y - 12);
        picture(y, x) = static_cast<uint8_t>(30 + 2 * x + y + 120 * std::exp(-apart * apart / 18));
      }
    }
    thumbnails.add(index * 333ms, std::move(picture));
  }
  return thumbnails;
}

TEST(ThumbnailSequence, KeepsTimesExactlyAndPicturesNearlyInLittleSpace) {
  const ThumbnailSequence thumbnails = drifting_disc(130);
  const std::string bytes = thumbnails.encode();
  EXPECT_LT(bytes.size(), thumbnails.count() * thumbnails.size().area() / 8);
  const ThumbnailSequence back = ThumbnailSequence::decode(bytes);
  ASSERT_EQ(back.count(), thumbnails.count());
  for (int index = thumbnails.count() - 1; index >= 0; --index) {
    EXPECT_DOUBLE_EQ(back.time(index).count(), thumbnails.time(index).count());
    EXPECT_LT(image::mean_difference(back.picture(index), thumbnails.picture(index)), 2.5);
  }
}

TEST(ImageStore, GivesBackWhatOverflowedItsMemory) {
  const ThumbnailSequence source = drifting_disc(6);
  ImageStore<uint8_t> store(2 * source.size().area());
  for (int index = 0; index < 5; ++index) store.add(source.picture(index));
  store.add(filled<uint8_t>({1, 2}, 7));
  for (const int index : {1, 3}) store.replace(index, source.picture(5));
  for (int index = 0; index < 5; ++index)
    EXPECT_TRUE((store.at(index) == source.picture(index % 2 == 1 ? 5 : index)).all()) << index;
  EXPECT_EQ(size_of(store.at(5)), (Size{1, 2}));
  ImageStore<uint32_t> colours(0);
  for (const uint32_t colour : {0xFF102030, 0xFF405060}) colours.add(filled({3, 2}, colour));
  EXPECT_TRUE((colours.at(1) == 0xFF405060).all());
}

TEST(ThumbnailSequence, FindsThePictureNearestATime) {
  const ThumbnailSequence thumbnails = drifting_disc(4);
  EXPECT_EQ(thumbnails.nearest(-5s), 0);
  EXPECT_EQ(thumbnails.nearest(0.45s), 1);
  EXPECT_EQ(thumbnails.nearest(0.55s), 2);
  EXPECT_EQ(thumbnails.nearest(9s), 3);
  EXPECT_EQ(thumbnails.first_from(9s), 4);
}

TEST(ThumbnailSequence, RefusesDamageCleanly) {
  const auto read_all = [](const std::string& bytes) {
    const ThumbnailSequence thumbnails = ThumbnailSequence::decode(bytes);
    for (int index = 0; index < thumbnails.count(); ++index)
      EXPECT_EQ(size_of(thumbnails.picture(index)), thumbnails.size());
  };
  std::string bytes = drifting_disc(60).encode();
  testing::fuzz({bytes, drifting_disc(1).encode()}, read_all);
  bytes[bytes.size() - 20] ^= 1;
  EXPECT_THAT(testing::error_of([&] { read_all(bytes); }), ::testing::HasSubstr("damaged"));
}

}  // namespace
}  // namespace saccade::match
