#include "saccade/counting/tracking/box_index.h"

#include <gtest/gtest.h>

#include <random>

namespace saccade::tracking {
namespace {

std::vector<Box> scattered_boxes(int count, double spread, std::mt19937& random) {
  std::uniform_real_distribution<double> place(0, spread), side(40, 60);
  std::vector<Box> boxes(count);
  for (Box& box : boxes) box = Box::around({place(random), place(random)}, side(random), side(random));
  return boxes;
}

TEST(BoxIndex, FindsAllThatMeetAnAreaWhileTheyAreFew) {
  std::mt19937 random(1);
  for (int count = 0; count <= 64; ++count) {
    const std::vector<Box> boxes = scattered_boxes(count, 300, random);
    const Box area = scattered_boxes(1, 300, random)[0];
    BoxIndex index(boxes);
    std::vector<int> expected;
    for (int i = 0; i < count; ++i) {
      if (i % 3 != 0) index.enable(i);
      if (i % 3 != 0 && i % 5 != 0 && overlap(boxes[i], area) > 0) expected.push_back(i);
    }
    EXPECT_EQ(index.nearest(area, area, 64, [](int i) { return i % 5 != 0; }), expected);
  }
}

TEST(BoxIndex, FindsABoxInAPileWithoutTryingThemAll) {
  std::mt19937 random(2);
  const std::vector<Box> boxes = scattered_boxes(2000, 20, random);
  BoxIndex index(boxes);
  for (int i = 0; i < 2000; ++i) index.enable(i);
  for (int i = 0; i < 2000; i += 20) {
    int tried = 0;
    const std::vector<int> found = index.nearest(boxes[i], boxes[i], 16, [&](int) { return ++tried > 0; });
    EXPECT_EQ(found.size(), 16U);
    EXPECT_TRUE(std::ranges::binary_search(found, i));
    EXPECT_LE(tried, 128);
  }
}

}  // namespace
}  // namespace saccade::tracking
