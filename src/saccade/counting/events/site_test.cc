#include "saccade/counting/events/site.h"

#include <gmock/gmock.h>

#include "saccade/testing/fixtures.h"

namespace saccade::events {
namespace {

using ::testing::HasSubstr;

constexpr const char* kSquare = "0.2,0.2,0.8,0.2,1,1,0,1";

TEST(Site, ReadsWhatPeopleType) {
  const Site site =
      parse_site({{"0,.5,1,.5", " North gate = (0, 0), (1, 1)"}, {kSquare}, kSquare, "10 X 100 ft", "30 MPH"});
  EXPECT_EQ(site.gate_name(0), "line1");
  EXPECT_EQ(site.gate_name(1), "North gate");
  EXPECT_EQ(site.gate_name(2), "zone1");
  EXPECT_EQ(site.lines[0].to, (UnitPoint{1, 0.5}));
  EXPECT_DOUBLE_EQ(site.ground.value().second_side_m, 30.48);
  EXPECT_NEAR(site.speed_limit_kmh.value(), 48.28, 0.01);
  EXPECT_EQ(site.speed_unit.exact_text(*site.speed_limit_kmh) + ", " + site.speed_unit.text(100), "30 mph, 62 mph");
}

TEST(Site, ExplainsMistakes) {
  const auto refusal = [](const SiteText& text) { return testing::error_of([&] { parse_site(text); }); };
  EXPECT_THAT(refusal({{"0,540,1280,540"}}), HasSubstr("not in pixels"));
  EXPECT_THAT(refusal({{"0,0,75,1,0,75"}}), HasSubstr("has 6 numbers"));
  EXPECT_THAT(refusal({{"0,0,0,0"}}), HasSubstr("must differ"));
  EXPECT_THAT(refusal({{"a=0,0,1,1", "a=0,1,1,1"}}), HasSubstr("named 'a'"));
  EXPECT_THAT(refusal({.zones = {"0,0,1,1,1,0,0,1"}}), HasSubstr("not cross itself"));
  EXPECT_THAT(refusal({.ground = "0,0,1,1,1,0,0,1", .ground_size = "1x1"}), HasSubstr("in order"));
  EXPECT_THAT(refusal({.ground = kSquare, .ground_size = "12"}), HasSubstr("size on the ground"));
}

TEST(Site, SurvivesFuzzing) {
  EXPECT_GT(testing::fuzz({"a=0,0.5,1,0.5"}, [](const std::string& text) { parse_site({{text}}); }), 0);
  EXPECT_GT(testing::fuzz({kSquare}, [](const std::string& text) { parse_site({{}, {text}, text, "1x1"}); }), 0);
  EXPECT_GT(testing::fuzz({"7.5x30ft"}, [](const std::string& text) { parse_site({{}, {}, kSquare, text}); }), 0);
  EXPECT_GT(testing::fuzz({"30mph"}, [](const std::string& text) { parse_site({.speed_limit = text}); }), 0);
}

}  // namespace
}  // namespace saccade::events
