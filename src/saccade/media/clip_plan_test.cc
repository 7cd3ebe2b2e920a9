#include "saccade/media/clip_plan.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace saccade::media {
namespace {

/// Closed groups in which each picture that is sent early is followed by up to three that are shown before it.
std::vector<CodedPicture> random_video(std::mt19937& random, int frames) {
  std::vector<CodedPicture> pictures;
  for (int shown = 0; shown < frames;) {
    const bool key = shown == 0 || random() % 5 == 0;
    const int between = key ? 0 : std::min<int>(random() % 4, frames - shown - 1);
    pictures.push_back({(shown + between) * 1s, key, key});
    for (int i = 0; i < between; ++i) pictures.push_back({(shown + i) * 1s});
    shown += between + 1;
  }
  return pictures;
}

TEST(ClipPlan, HasEachPictureOfItsSpanOnce) {
  std::mt19937 random(1);
  size_t copied = 0;
  for (int round = 0; round < 300; ++round) {
    const PictureIndex index(random_video(random, 60));
    const int start = random() % 50, end = start + 1 + random() % (60 - start);
    const ClipPlan plan = index.with_new_ends({start * 1s, end * 1s});
    std::vector<size_t> all(plan.end - plan.first);
    std::iota(all.begin(), all.end(), plan.first);
    std::ranges::sort(all, {}, [&](size_t number) { return index[number].time; });
    all.insert(all.begin(), plan.head.begin(), plan.head.end());
    all.insert(all.end(), plan.tail.begin(), plan.tail.end());
    ASSERT_EQ(all.size(), end - start);
    for (int frame = start; frame < end; ++frame) EXPECT_EQ(index[all[frame - start]].time, frame * 1s);
    EXPECT_LE(plan.tail.size(), 3);
    EXPECT_TRUE(std::ranges::none_of(plan.head, [&](size_t number) { return index[number].clean; }));
    copied += plan.end - plan.first;

    const ClipPlan hidden = index.with_hidden_ends({start * 1s, end * 1s}).value();
    EXPECT_TRUE(index[hidden.first].key);
    for (const size_t number : all) EXPECT_TRUE(hidden.first <= number && number < hidden.end);
  }
  EXPECT_GT(copied, 1000);
}

}  // namespace
}  // namespace saccade::media
