#include "saccade/base/json_depth.h"

#include <gtest/gtest.h>

#include "saccade/testing/fixtures.h"

namespace saccade {
namespace {

TEST(JsonDepth, LeavesOutWhatIsInStrings) {
  EXPECT_EQ(json_depth("7"), 0);
  EXPECT_EQ(json_depth(R"({"a": [[], [{}]], "b": {}})"), 4);
  EXPECT_EQ(json_depth(R"(["[[\"[[", "\\", []])"), 2);
}

TEST(JsonDepth, SurvivesFuzzing) {
  EXPECT_GT(testing::fuzz({R"([{"a\"": []}])"},
                          [](const std::string& text) { EXPECT_LE(json_depth(text), std::ssize(text)); }),
            0);
}

}  // namespace
}  // namespace saccade
