#include "saccade/library/match/compare.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "saccade/image/image_ops.h"
#include "saccade/library/match/descriptor.h"
#include "saccade/library/match/fingerprint.h"

namespace saccade::match {
namespace {

using ::testing::Contains;

/// Gives the level at a place, from 0 to 1 each way, and a time.
using Film = std::function<float(Point, double)>;

/// Blotches of several sizes, before which discs wander. Each has its own seed.
Film film_of(unsigned scene, unsigned movers, double pan = 0) {
  constexpr int kSide = 160;
  std::mt19937 random(scene);
  Image<float> ground = Image<float>::Constant(kSide, 2 * kSide, 120);
  for (const double sigma : {2.0, 4.0, 9.0}) {
    const Image<float> noise =
        image::blurred(Image<float>::NullaryExpr(kSide, 2 * kSide, [&] { return random() % 256 - 127.5F; }), sigma);
    ground += 22 * noise / image::deviation(noise);
  }
  random.seed(movers);
  std::array<std::array<double, 4>, 4> discs{};
  for (auto& disc : discs) std::ranges::generate(disc, [&] { return 0.3 + random() % 1000 / 1000.0; });
  return [=](Point at, double time) {
    for (const auto& [across, down, x, y] : discs) {
      const Point apart =
          at - Point{0.5 + 0.4 * std::sin(across * time + 6 * x), 0.5 + 0.4 * std::sin(down * time + 6 * y)};
      if (dot(apart, apart) < 0.003) return across > down ? 240.F : 15.F;
    }
    return image::sample(ground, (at.x + pan * time) * kSide, at.y * kSide);
  };
}

/// Zero seconds make a picture.
ExtractedView extracted_from(const Film& film, double seconds, Seconds longest_stretch = 8s) {
  constexpr Size kSize{128, 96};
  ViewExtractor extractor({.longest_stretch = longest_stretch});
  for (int index = 0; index == 0 || index < seconds * ViewExtractor::kRate; ++index) {
    const auto levels = std::make_shared<std::vector<uint8_t>>();
    Frame frame{.size = kSize, .time = Seconds(index / ViewExtractor::kRate), .pixels = levels};
    for (int y = 0; y < kSize.height; ++y) {
      for (int x = 0; x < kSize.width; ++x)
        levels->push_back(static_cast<uint8_t>(
            std::clamp(film({(x + 0.5) / kSize.width, (y + 0.5) / kSize.height}, frame.time.count()), 0.F, 255.F)));
    }
    frame.planes.fill({levels->data(), kSize.width, kSize});
    extractor.add(frame);
  }
  ExtractedView extracted = extractor.finish(Seconds(seconds));
  describe(extracted, *sift_descriptor());
  return extracted;
}

View stored_view_of(const Film& film, double seconds) {
  const ExtractedView extracted = extracted_from(film, seconds);
  return {extracted.view.aspect, extracted.view.duration,
          ThumbnailSequence::decode(extracted.thumbnails_to_store().encode()), extracted.view.keyframes};
}

std::optional<Comparison> sought(const Film& film, double seconds, const View& stored) {
  const View query = extracted_from(film, seconds, 1s).view;
  std::vector<size_t> all(query.keyframes.size());
  std::iota(all.begin(), all.end(), 0);
  return compare(query, stored, match_keyframes(query, all, stored, sift_descriptor()->traits().worth_comparing));
}

TEST(Compare, PlacesAnEditedClip) {
  const Film film = film_of(1, 1, 0.05);
  const View stored = stored_view_of(film, 14);
  const auto found = sought(
      [&](Point at, double time) { return 40 + 0.6F * film({0.9 - 0.8 * at.x, 0.1 + 0.8 * at.y}, 5 + 1.25 * time); }, 4,
      stored);
  ASSERT_TRUE(found);
  EXPECT_NEAR(found->longest().candidate.start.count(), 5, 0.3);
  EXPECT_NEAR(found->longest().speed, 1.25, 0.06);
  EXPECT_THAT(found->flags, ::testing::UnorderedElementsAre("mirrored", "cropped"));
  EXPECT_FALSE(found->duplicate);
}

TEST(Compare, SeesThroughABanner) {
  const Film film = film_of(2, 2, 0.05);
  const auto found = sought([&](Point at, double time) { return at.y > 0.72 && at.y < 0.95 ? 255 : film(at, time); }, 6,
                            stored_view_of(film, 6));
  ASSERT_TRUE(found);
  EXPECT_GT(found->query_cover, 0.95);
  EXPECT_THAT(found->flags, ::testing::IsEmpty());
}

TEST(Compare, TellsRecordingsOfOneFixedCameraApart) {
  const View stored = stored_view_of(film_of(3, 3), 6);
  EXPECT_TRUE(sought(film_of(3, 3), 6, stored)->duplicate);
  EXPECT_FALSE(sought(film_of(3, 4), 6, stored));
  EXPECT_FALSE(sought(film_of(5, 3), 6, stored));
  EXPECT_FALSE(is_plain_copy(extracted_from(film_of(3, 4), 6).view, stored));
}

TEST(Compare, NamesAReordering) {
  const Film film = film_of(6, 6, 0.05);
  const auto found =
      sought([&](Point at, double time) { return film(at, std::fmod(time + 6, 12)); }, 12, stored_view_of(film, 12));
  ASSERT_TRUE(found);
  EXPECT_THAT(found->flags, Contains("reordered"));
  EXPECT_FALSE(found->duplicate);
}

TEST(Compare, PlacesAPictureInAVideo) {
  const Film film = film_of(7, 7, 0.05);
  const auto found = sought([&](Point at, double) { return film(at, 4); }, 0, stored_view_of(film, 8));
  ASSERT_TRUE(found);
  EXPECT_NEAR(found->longest().candidate.start.count(), 4, 0.4);
}

TEST(Fingerprint, IgnoresBarsAndACornerLogo) {
  const Film film = film_of(8, 8);
  const auto stamped = [&](Point at, double time) { return at.x > 0.8 && at.y < 0.15 ? 255 : film(at, time); };
  const View stored = stored_view_of(film, 4), copy = extracted_from(stamped, 4).view;
  const View framed = extracted_from(
                          [&](Point at, double time) {
                            return std::abs(at.y - 0.5) > 0.375 ? 0 : film({at.x, (at.y - 0.125) / 0.75}, time);
                          },
                          4)
                          .view;
  const uint32_t fingerprint = fingerprints_near(extracted_from(film, 4).view).front();
  EXPECT_THAT(fingerprints_near(copy), Contains(fingerprint));
  EXPECT_THAT(fingerprints_near(framed), Contains(fingerprint));
  EXPECT_THAT(fingerprints_near(extracted_from(film_of(9, 8), 4).view), ::testing::Not(Contains(fingerprint)));
  EXPECT_TRUE(is_plain_copy(copy, stored));
}

TEST(ViewExtractor, TakesNoKeyframeFromBlackAndOneFromEachShot) {
  const Film first = film_of(10, 10), second = film_of(11, 11);
  const View view =
      extracted_from([&](Point at, double time) { return time < 2 ? 0 : (time < 4 ? first : second)(at, 0); }, 6).view;
  ASSERT_EQ(view.keyframes.size(), 2);
  EXPECT_NEAR(view.keyframes[0].time.count(), 3, 1.01);
  EXPECT_NEAR(view.keyframes[1].time.count(), 5, 1.01);
}

}  // namespace
}  // namespace saccade::match
