#include "saccade/base/calendar.h"

#include <gmock/gmock.h>

#include "saccade/base/error.h"
#include "saccade/testing/fixtures.h"

namespace saccade {
namespace {

using ::testing::HasSubstr;

constexpr const char* kCentralEurope = "CET-1CEST,M3.5.0,M10.5.0/3";

TEST(Calendar, FollowsTheLocalClockThroughItsChange) {
  const testing::ScopedVariable zone("TZ", kCentralEurope);
  const Calendar calendar = Calendar::parse("2026-03-29 01:52");
  EXPECT_EQ(calendar.text(0s), "2026-03-29T01:52:00+01:00");
  EXPECT_EQ(calendar.text(8min + 0.25s, true), "2026-03-29T03:00:00.250+02:00");
  EXPECT_EQ(calendar.phase(15min), 7min);
}

TEST(Calendar, RefusesTimesThatTheChangeSkipsOrRepeats) {
  const testing::ScopedVariable zone("TZ", kCentralEurope);
  EXPECT_THAT(testing::error_of([] { Calendar::parse("2026-03-29 02:30"); }), HasSubstr("does not exist"));
  EXPECT_THAT(testing::error_of([] { Calendar::parse("2026-10-25 02:30"); }), HasSubstr("happens twice"));
}

TEST(Calendar, KeepsAGivenOffset) {
  const Calendar calendar = Calendar::parse("2026-05-12T07:30:15-03:30");
  EXPECT_EQ(calendar.text(1h), "2026-05-12T08:30:15-03:30");
  EXPECT_EQ(calendar.phase(1h), 30min + 15s);
}

TEST(Calendar, RefusesAmbiguousAndImpossibleDates) {
  for (const char* text :
       {"01/02/2026 07:00", "2026-02-30 07:00", "2026-01-01 24:00", "2026-01-01", "2026-01-01 7:00 pm"}) {
    EXPECT_THROW(Calendar::parse(text), UsageError) << text;
  }
  EXPECT_GT(testing::fuzz({"2026-05-12T07:30:15.5+02:00", "2026-5-1 7:30"},
                          [](const std::string& text) { EXPECT_THAT(Calendar::parse(text).text(0s), HasSubstr("T")); }),
            0);
}

}  // namespace
}  // namespace saccade
