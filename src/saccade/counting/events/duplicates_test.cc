#include "saccade/counting/events/duplicates.h"

#include <gmock/gmock.h>

namespace saccade::events {
namespace {

/// Whether the second is a duplicate, of two boxes that go down together. It is seen from `born` on.
bool second_is_duplicate(const Box& first, const Box& second, Seconds later, Seconds born = 0s) {
  const auto one = std::make_shared<DuplicateCrossings::Trail>(), other = std::make_shared<DuplicateCrossings::Trail>();
  for (int step = 0; step < 15; ++step) {
    const Seconds time = step * 0.2s;
    if (time < 2s) DuplicateCrossings::extend(*one, time, first.moved({0, 20.0 * step}));
    if (time >= born) DuplicateCrossings::extend(*other, time, second.moved({0, 20.0 * step}));
  }
  DuplicateCrossings duplicates;
  return duplicates.is_duplicate({.time = 1s}, one) || duplicates.is_duplicate({.time = 1s + later}, other);
}

TEST(DuplicateCrossings, TwoBoxesOnOneVehicleCountOnce) {
  EXPECT_TRUE(second_is_duplicate({0, 20, 30, 40}, {10, 0, 50, 40}, 0.05s));   // lamps and body
  EXPECT_TRUE(second_is_duplicate({0, 80, 90, 140}, {0, 0, 100, 120}, 0.6s));  // a bonnet and its bus
}

TEST(DuplicateCrossings, NeighboursCountTwice) {
  EXPECT_FALSE(second_is_duplicate({0, 0, 40, 40}, {34, 0, 74, 40}, 0s));        // in the next lane
  EXPECT_FALSE(second_is_duplicate({0, 0, 20, 60}, {8, 0, 28, 60}, 0s));         // arm in arm
  EXPECT_FALSE(second_is_duplicate({0, 26, 40, 66}, {0, 0, 40, 40}, 0.5s));      // in a queue
  EXPECT_FALSE(second_is_duplicate({0, 20, 40, 60}, {0, 0, 40, 40}, 0.5s, 1s));  // one from behind the other
}

}  // namespace
}  // namespace saccade::events
