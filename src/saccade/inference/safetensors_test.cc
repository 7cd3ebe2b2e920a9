#include "saccade/inference/safetensors.h"

#include <gmock/gmock.h>

#include "saccade/base/error.h"
#include "saccade/testing/fixtures.h"

namespace saccade::inference {
namespace {

std::string sample() {
  const std::string index = R"({"__metadata__":{},"w":{"dtype":"F32","shape":[1,2],"data_offsets":[0,8]}})";
  return static_cast<char>(index.size()) + std::string(7, '\0') + index + std::string("\0\0\x80\x3f\0\0\0\xc0", 8);
}

TEST(Safetensors, ReadsFloats) {
  const std::string bytes = sample();
  EXPECT_EQ(Safetensors(bytes).get("w").shape, (Shape{1, 2}));
  EXPECT_THAT(Safetensors(bytes).get("w").values, ::testing::ElementsAre(1, -2));
  EXPECT_THROW(Safetensors(bytes.substr(0, bytes.size() - 1)), Error);
}

TEST(Safetensors, SurvivesFuzzing) {
  EXPECT_GT(testing::fuzz({sample()},
                          [](const std::string& bytes) { EXPECT_FALSE(Safetensors(bytes).get("w").values.empty()); }),
            0);
}

}  // namespace
}  // namespace saccade::inference
