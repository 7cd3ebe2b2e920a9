#include "saccade/forecast/switch_table.h"

#include <array>

namespace saccade::forecast {
namespace {

constexpr std::array kDepths{1, 7};  // the longer one learns rhythms, such as every third frame

}  // namespace

uint32_t SwitchTable::state(Scenario others, int depth) const {
  const uint32_t mark = 1U << depth;
  return (mark | (history_ & (mark - 1))) << kMostSwitches | others;
}

double SwitchTable::chance(Scenario others) const {
  // Each estimate is the prior of the next, more particular one.
  double chance = (history_ & 1) != 0 ? 0.9 : 0.1;
  for (const int depth : kDepths) {
    if (const auto found = counts_.find(state(others, depth)); found != counts_.end())
      chance = (found->second.on + chance) / (found->second.on + found->second.off + 1);
  }
  return chance;
}

void SwitchTable::observe(Scenario others, bool on) {
  constexpr double kKept = 0.98;
  for (const int depth : kDepths) {
    Count& count = counts_[state(others, depth)];
    count = {kKept * count.on + (on ? 1 : 0), kKept * count.off + (on ? 0 : 1)};
  }
  history_ = history_ << 1 | (on ? 1 : 0);
}

}  // namespace saccade::forecast
