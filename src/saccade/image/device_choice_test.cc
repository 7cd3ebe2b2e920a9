#include "saccade/image/device_choice.h"

#include <gmock/gmock.h>

namespace saccade::image {
namespace {

TEST(DeviceChoice, EachSizeGoesWhereItProvedFaster) {
  DeviceChoice choice;
  const auto run = [&](double size) {
    const bool gpu = choice.prefers_gpu(size);
    choice.observe(size, gpu, Seconds(gpu ? 5e-3 + size * 1e-5 : size * 1e-3));
    return gpu;
  };
  EXPECT_FALSE(run(100) || run(100) || run(2));  // too little work to start a GPU for
  for (int round = 0; round < 10; ++round) {
    run(100);
    run(2);
  }
  EXPECT_TRUE(run(100));
  EXPECT_FALSE(run(2));
}

}  // namespace
}  // namespace saccade::image
