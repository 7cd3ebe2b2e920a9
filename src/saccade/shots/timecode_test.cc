#include "saccade/shots/timecode.h"

#include <gtest/gtest.h>

#include "saccade/testing/fixtures.h"

namespace saccade::shots {
namespace {

TEST(Timebase, FilmRateRunsBehindTheClock) {
  const Timebase film(24000 / 1001.0, "");
  EXPECT_EQ(film.text(film.frames_in(3603.6s)), "01:00:00:00");
  EXPECT_EQ(millisecond_text(3599.9996s), "01:00:00.000");
}

TEST(Timebase, DropFrameSkipsNumbersButForEveryTenthMinute) {
  const Timebase ntsc(29.97, "");
  EXPECT_EQ(ntsc.text(1799), "00:00:59;29");
  EXPECT_EQ(ntsc.text(1800), "00:01:00;02");
  EXPECT_EQ(ntsc.text(17982), "00:10:00;00");
  EXPECT_EQ(ntsc.text(ntsc.frames_in(1h)), "01:00:00;00");
  EXPECT_EQ(Timebase(60000 / 1001.0, "").text(3600), "00:01:00;04");
  for (int64_t frame = 0; frame < 40'000; frame += 7) ASSERT_EQ(Timebase(29.97, ntsc.text(frame)).first_frame(), frame);
}

TEST(Timebase, AStatedTimecodeSetsTheStartAndTheKind) {
  const Timebase stated(29.97, "01:00:00:00");
  EXPECT_EQ(stated.text(stated.first_frame() + 1800), "01:01:00:00");
  EXPECT_EQ(Timebase(120, "").rate(), 60);
  EXPECT_EQ(Timebase(25.25, "").rate(), 25);
  testing::fuzz({"10:00:59;28"}, [](const std::string& text) { EXPECT_GE(Timebase(29.97, text).first_frame(), 0); });
}

}  // namespace
}  // namespace saccade::shots
