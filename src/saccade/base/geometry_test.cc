#include "saccade/base/geometry.h"

#include <gtest/gtest.h>

namespace saccade {
namespace {

TEST(Geometry, MeasuresOverlap) {
  EXPECT_DOUBLE_EQ(overlap({0, 0, 2, 2}, {1, 0, 3, 2}), 1.0 / 3);
  EXPECT_EQ(overlap({0, 0, 1, 1}, {2, 2, 3, 3}), 0);
  EXPECT_EQ(coverage({0, 0, 1, 1}, {0, 0, 5, 5}), 1);
}

TEST(Geometry, MeasuresDepthInAConcavePolygon) {
  const Polygon corner{{0, 0}, {10, 0}, {10, 4}, {4, 4}, {4, 10}, {0, 10}};
  EXPECT_DOUBLE_EQ(depth_in(corner, {1, 8}), 1);
  EXPECT_DOUBLE_EQ(depth_in(corner, {6, 8}), -2);
  EXPECT_TRUE(is_simple(corner));
  EXPECT_FALSE(is_simple(Polygon{{0, 0}, {3, 2}, {2, 0}, {0, 1}}));
  EXPECT_FALSE(is_simple(Polygon{{0, 0}, {1, 1}, {2, 2}}));
}

}  // namespace
}  // namespace saccade
