#include "saccade/library/signs/edges.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <random>

namespace saccade::signs {
namespace {

void expect_twins_to_agree(Size size) {
  std::mt19937 random(size.width);
  const ptrdiff_t stride = size.width + kOverrun + 1;
  std::vector<float> samples((size.height + 4) * stride);
  for (float& sample : samples) sample = random() % 256 / 255.0F;
  const float* first = &samples[stride + 1];
  const std::array<FloatRows, 3> colours{{{first, stride}, {first + stride, stride}, {first + 2 * stride, stride}}};

  const Votes votes = votes_of(colours, size), plain = votes_of_plain(colours, size);
  size_t rounded_otherwise = 0;
  for (size_t i = 0; i < plain.samples.size(); ++i)
    rounded_otherwise += std::abs(votes.samples.at(i) - plain.samples[i]);
  EXPECT_LE(rounded_otherwise, 2);

  constexpr int kReach = 2 * kRim;
  std::vector<ptrdiff_t> probes(3 * kProbesInBatch);
  for (ptrdiff_t& probe : probes) {
    const int x = random() % kReach, y = random() % kReach;
    probe = votes.offset(x, y, random() % kDirections);
  }
  for (const float least : {-1.0F, 0.02F, 1.0F})
    EXPECT_EQ(tally(votes, probes, size, least), tally_plain(votes, probes, size, least)) << least;
  EXPECT_EQ(tally(votes, probes, size, -1).size(), size.area());
}

TEST(Edges, VectorCodeAgreesWithItsPlainTwinOnEveryInstructionSet) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for (const Size size : {Size{1, 1}, {17, 9}, {64, 8}, {131, 20}}) expect_twins_to_agree(size);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace saccade::signs
