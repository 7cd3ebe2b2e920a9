#include "saccade/image/colour.h"

#include <gmock/gmock.h>

namespace saccade::image {
namespace {

using Rgb = std::array<float, 3>;
using enum ColourSpace::Transfer;

Rgb mapped(ColourSpace::Transfer transfer, Rgb signal) {
  tone_map({.transfer = transfer, .wide_gamut = true}, {signal.data(), &signal[1], &signal[2]}, 1);
  return signal;
}

// BT.2408 gives the signal levels: 18% grey is 38% in both systems; diffuse white is 75% HLG and 58% PQ.
TEST(ToneMap, PutsGreyAndWhiteWhereAnOrdinaryPictureHasThem) {
  for (const auto& [transfer, white] : {std::pair(kHlg, 0.75F), std::pair(kPq, 0.58F)}) {
    EXPECT_THAT(mapped(transfer, {0, 0, 0}), ::testing::Each(0));
    EXPECT_THAT(mapped(transfer, {0.38F, 0.38F, 0.38F}), ::testing::Each(::testing::FloatNear(0.43F, 0.02F)));
    EXPECT_THAT(mapped(transfer, {white, white, white}), ::testing::Each(::testing::FloatNear(0.93F, 0.02F)));
    EXPECT_GT(mapped(transfer, {1, 1, 1})[0], 0.98F);
  }
}

// BT.709's red, written in BT.2020's primaries by BT.2087's matrix.
TEST(ToneMap, NarrowsTheGamut) {
  const auto encoded = [](float light) { return std::pow(light, 1 / 2.4F); };
  EXPECT_THAT(mapped(kStandard, {encoded(0.6274F), encoded(0.0691F), encoded(0.0164F)}),
              ::testing::Pointwise(::testing::FloatNear(0.04F), Rgb{1, 0, 0}));
}

}  // namespace
}  // namespace saccade::image
