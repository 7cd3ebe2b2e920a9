#include <gmock/gmock.h>
#include <hwy/highway.h>

#include "saccade/image/histogram_engine.h"
#include "saccade/testing/fixtures.h"
#include "saccade/testing/histogram_check.h"

namespace saccade::image {
namespace {

using ::testing::ElementsAre;

TEST(Histograms, HoldSharesOfBlueGreenAndRed) {
  const HistogramEngine engine(Device::kCpu, 1);
  const std::vector<uint32_t> pixels{0xFFFF0000, 0xFF80007F, 0xFF000080, 0xFF800000};
  EXPECT_THAT(engine.count({pixels, 4}, 2), ElementsAre(0.75, 0.25, 1, 0, 0.25, 0.75));
  const std::vector<float> points{0, 0, 0, 3, 4, 0, 3, 4, 0};
  EXPECT_THAT(engine.neighbour_distances({points, 3}), ElementsAre(5, 0));
  EXPECT_EQ(engine.medoid({points, 3}), 1);
  EXPECT_THAT(engine.neighbour_distances({{}, 3}), ElementsAre());
}

TEST(Histograms, AgreeWithThePlainTwinOnEveryInstructionSet) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(disagreement(vector_histogram_kernels()), "") << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Histograms, AgreeWithThePlainTwinOnTheGpu) {
  const std::optional<HistogramKernels> gpu = cuda_histogram_kernels();
  if (!gpu) {
    EXPECT_THAT(testing::error_of([] { HistogramEngine(Device::kCuda, 1); }), ::testing::HasSubstr("NVIDIA"));
    GTEST_SKIP() << "no GPU";
  }
  EXPECT_EQ(disagreement(*gpu), "");
}

TEST(Histograms, AreTheSameOnAnyNumberOfThreads) {
  std::mt19937 random(2);
  const HistogramEngine one(Device::kCpu, 1);
  const HistogramEngine three(Device::kAuto, 3);
  const std::vector<uint32_t> pixels = sample_pixels(20 * 100'000, 8, random);
  EXPECT_EQ(three.count({pixels, 100'000}, 32), one.count({pixels, 100'000}, 32));
  const std::vector<float> shares = sample_shares(20'000, 96, random);
  EXPECT_EQ(three.neighbour_distances({shares, 96}), one.neighbour_distances({shares, 96}));

  const Histograms shot = Histograms{shares, 96}.part(0, 600);
  std::vector<double> sums(shot.size());
  plain_histogram_kernels().distance_sums(shot, shot, sums.data());
  EXPECT_EQ(three.medoid(shot), std::ranges::min_element(sums) - sums.begin());
}

}  // namespace
}  // namespace saccade::image
