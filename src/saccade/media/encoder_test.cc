#include "saccade/media/encoder.h"

#include <gmock/gmock.h>

#include "saccade/media/video_reader.h"
#include "saccade/testing/fixtures.h"
#include "saccade/testing/pictures.h"

namespace saccade::media {
namespace {

constexpr Size kPictureSize{66, 38};
const std::vector<uint32_t> kOrange(kPictureSize.area(), 0xFFFF6600);

void expect_orange(const Frame& frame) {
  EXPECT_THAT(testing::rgb_of(frame, {1, 1}), ::testing::Pointwise(::testing::FloatNear(0.03F), {1.0F, 0.4F, 0.0F}));
}

TEST(VideoWriter, KeepsColoursAndUnevenTimesWithTheIndexFirst) {
  const testing::Scratch scratch;
  const std::vector<Seconds> times{0s, 0.04s, 0.5s, 0.6s};
  VideoWriter writer(scratch / "a:b%d.mp4", kPictureSize, 25);
  for (const Seconds time : times) writer.write(kOrange, time, 0.04s);
  writer.finish();

  VideoReader reader(scratch / "a:b%d.mp4");
  EXPECT_EQ(reader.info().codec, "h264");
  for (const Seconds time : times) {
    const Frame frame = reader.next().value();
    EXPECT_NEAR(frame.time.count(), time.count(), 1e-4);
    expect_orange(frame);
  }
  const std::string bytes = testing::text_of(scratch / "a:b%d.mp4");
  EXPECT_LT(bytes.find("moov"), bytes.find("mdat"));
}

TEST(WriteImage, KeepsColours) {
  const testing::Scratch scratch;
  for (const char* name : {"a.png", "a.JPG"}) {
    write_image(scratch / name, kOrange, kPictureSize);
    expect_orange(VideoReader(scratch / name).next().value());
  }
}

}  // namespace
}  // namespace saccade::media
