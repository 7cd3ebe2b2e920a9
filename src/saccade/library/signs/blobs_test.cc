#include "saccade/library/signs/blobs.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace saccade::signs {
namespace {

/// Left, top, right, bottom and area.
using Shapes = std::multiset<std::array<int, 5>>;

Shapes flooded(const Image<uint8_t>& channel, int level, bool light) {
  const auto [width, height] = size_of(channel);
  std::vector<bool> seen(channel.size());
  Shapes shapes;
  for (int start = 0; start < channel.size(); ++start) {
    Blob blob{width, height};
    for (std::vector<std::array<int, 2>> pending{{start % width, start / width}}; !pending.empty();) {
      const auto [x, y] = pending.back();
      pending.pop_back();
      if (x < 0 || y < 0 || x >= width || y >= height || seen[y * width + x] || (channel(y, x) >= level) != light)
        continue;
      seen[y * width + x] = true;
      blob.absorb({x, y, x + 1, y + 1, 1});
      for (int i = 0; i < 9; ++i) pending.push_back({x - 1 + i % 3, y - 1 + i / 3});
    }
    if (blob.area > 0) shapes.insert({blob.left, blob.top, blob.right, blob.bottom, blob.area});
  }
  return shapes;
}

TEST(Blobs, AreThoseOfAFloodFillAtEveryLevel) {
  std::mt19937 random(1);
  for (const Size size : {Size{1, 1}, {1, 9}, {32, 5}, {33, 12}, {75, 30}}) {
    Image<uint8_t> channel(size.height, size.width);
    for (uint8_t value = 0; uint8_t& sample : pixels_of(channel)) sample = value = random() % 4 == 0 ? random() : value;
    const std::vector<Slice> slices = slices_of(channel, 20, 1);
    EXPECT_EQ(slices.size(), 24);
    for (const Slice& slice : slices) {
      Shapes shapes;
      for (const Blob& blob : slice.blobs) shapes.insert({blob.left, blob.top, blob.right, blob.bottom, blob.area});
      EXPECT_TRUE(shapes == flooded(channel, slice.level, slice.light)) << size.width << " wide at " << slice.level;
    }
  }
}

}  // namespace
}  // namespace saccade::signs
