#include <gtest/gtest.h>

#include "saccade/media/picture_source.h"
#include "saccade/testing/fixtures.h"

namespace saccade::media {
namespace {

TEST(TiffSource, SurvivesDamage) {
  const testing::Scratch scratch;
  std::vector<std::string> samples;
  for (const std::string format : {"rgba", "gray16le", "pal8", "monob", "yuv420p"}) {
    samples.push_back(testing::text_of(
        testing::ffmpeg("-f lavfi -i testsrc2=s=16x8 -frames:v 1 -pix_fmt " + format, scratch / (format + ".tif"))));
  }
  const auto read = [&](const std::string& bytes) {
    constexpr size_t kMostPixels = 100'000;
    std::ofstream(scratch / "fuzzed.tif", std::ios::binary) << bytes;
    const std::unique_ptr<PictureSource> source = open_tiff_source(scratch / "fuzzed.tif", "fuzzed.tif");
    std::atomic<int> complaints = 0;
    if (source->layout().size.area() < kMostPixels) source->read(*PacketPtr(av_packet_alloc()), complaints);
  };
  EXPECT_GT(testing::fuzz(samples, read), 0);
}

}  // namespace
}  // namespace saccade::media
