#include "saccade/inference/tiles.h"

#include <gmock/gmock.h>

#include <random>

#include "saccade/inference/model_input.h"

namespace saccade::inference {
namespace {

constexpr Size kTiledInput{320, 192};

TEST(Tiles, EveryAreaIsPackedWholeAndComesBackToItsPlace) {
  std::mt19937 random(1);
  Tensor input = Tensor::zeros({1, 1, kTiledInput.height, kTiledInput.width});
  std::iota(input.values.begin(), input.values.end(), 0.F);
  int packed_rounds = 0;
  for (int round = 0; round < 100; ++round) {
    std::vector<Box> areas(1 + random() % 6);
    for (Box& area : areas) {
      area = Box::of({static_cast<int>(8 + random() % 40), static_cast<int>(8 + random() % 40)})
                 .moved({1.0 * (random() % 270), 1.0 * (random() % 140)});
    }
    const std::optional<Mosaic> mosaic = Mosaic::of(areas, {}, kTiledInput, kCloseTiling);
    if (!mosaic) continue;
    ++packed_rounds;
    Tensor packed;
    mosaic->pack(input, std::array{-1.F}, packed);
    EXPECT_EQ(mosaic->size.width % 32 + mosaic->size.height % 32, 0);
    for (const Box& area : areas) {
      const auto tile =
          std::ranges::find_if(mosaic->tiles, [&](const Tile& one) { return coverage(area, one.core) == 1; });
      ASSERT_NE(tile, mosaic->tiles.end());
      const Box there = area.moved(tile->shift());
      EXPECT_EQ(mosaic->unpack(there), area);
      EXPECT_EQ(packed.values.at(std::lround((there.bottom - 1) * mosaic->size.width + there.right - 1)),
                (area.bottom - 1) * kTiledInput.width + area.right - 1);
    }
  }
  EXPECT_GT(packed_rounds, 80);
}

TEST(Tiles, AnObjectThatReachesIntoTheFocusIsTakenWholeAndOthersAreLeft) {
  Image<float> difference = filled(kTiledInput, kDifferenceBase + 6);
  difference.block(40, 100, 80, 32) = 255;
  difference.block(20, 200, 20, 20) = 255;
  const ImageView<float> view(difference.data(), kTiledInput.height, kTiledInput.width,
                              Eigen::OuterStride<>(kTiledInput.width));
  EXPECT_THAT(changed_areas(view, {0, 100, 320, 160}, kWideTiling), ::testing::ElementsAre(Box{100, 40, 132, 120}));
}

TEST(Tiles, NoTileCutsAStandingObject) {
  const Box parked{100, 100, 180, 140};
  const Mosaic mosaic = Mosaic::of(std::array{Box{80, 90, 110, 120}}, {&parked, 1}, kTiledInput, kCloseTiling).value();
  EXPECT_EQ(coverage(parked, mosaic.tiles.at(0).box), 1);
}

}  // namespace
}  // namespace saccade::inference
