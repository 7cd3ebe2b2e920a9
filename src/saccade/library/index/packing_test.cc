#include "saccade/library/index/packing.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>
#include <set>

#include "saccade/library/index/vector_index.h"
#include "saccade/testing/fixtures.h"

namespace saccade::index {
namespace {

TEST(Packing, KeepsTheDirectionAtAnyLength) {
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  for (const size_t dimensions : {1, 15, 16, 17, 256, 384}) {
    std::vector<float> vector(dimensions);
    for (float& value : vector) value = normal(random);
    const std::string bytes = pack(vector);
    ASSERT_EQ(bytes.size(), dimensions);
    const std::vector<float> unit = unpack(bytes);
    const double length = std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0));
    EXPECT_NEAR(std::inner_product(unit.begin(), unit.end(), unit.begin(), 0.0), 1, 1e-5);
    EXPECT_GT(std::inner_product(unit.begin(), unit.end(), vector.begin(), 0.0) / length, 0.9999);
  }
}

TEST(Packing, FillsTheByteAtAnyScale) {
  for (const float scale : {1e-38F, 1.0F, 1e37F})
    EXPECT_EQ(pack(std::vector{-4 * scale, 0.0F, scale}), std::string({'\x81', 0, 32}));
}

TEST(Packing, LeavesZeroAsZero) { EXPECT_EQ(unpack(pack(std::vector<float>(20))), std::vector<float>(20)); }

TEST(Packing, RefusesWhatIsNoNumber) {
  EXPECT_THAT(testing::error_of([] { pack(std::vector{1.0F, NAN}); }), ::testing::HasSubstr("nan"));
  EXPECT_THAT(testing::error_of([] { pack(std::vector{INFINITY}); }), ::testing::HasSubstr("inf"));
}

TEST(Checksum, ChangesWithEveryBitAndWithTheLength) {
  const std::string zeros(43, '\0');
  std::set<uint32_t> sums;
  for (size_t length = 0; length <= zeros.size(); ++length) sums.insert(checksum(zeros.substr(0, length)));
  for (size_t bit = 0; bit < 8 * zeros.size(); ++bit) {
    std::string flipped = zeros;
    flipped[bit / 8] = static_cast<char>(1U << bit % 8);
    sums.insert(checksum(flipped));
  }
  EXPECT_EQ(sums.size(), 9 * zeros.size() + 1);
}

}  // namespace
}  // namespace saccade::index
