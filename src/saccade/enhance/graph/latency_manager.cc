#include "saccade/enhance/graph/latency_manager.h"

#include <algorithm>

namespace saccade::graph {
namespace {

constexpr Seconds kWaking = 0.08ms;  // of a sleeping thread
constexpr double kHeadroom = 1.08;
constexpr double kAim = 0.94;  // of the budget, since forecasts err

}  // namespace

Seconds LatencyManager::budget() const { return options_.budget.value_or(Seconds(kHeadroom * usual_.value())); }

Seconds LatencyManager::latency(const WaveCost& wave, int threads) const {
  if (threads == 1) return wave.alone;
  return kWaking + std::max(wave.whole / threads, wave.longest) +
         std::max(wave.striped / threads, Seconds(wave.bytes / options_.machine.bytes_per_second));
}

std::vector<int> LatencyManager::partition(std::span<const WaveCost> waves, Seconds spent) const {
  std::vector<int> threads(waves.size(), 1);
  Seconds excess = spent - (options_.fewest_cores ? kAim * budget() : 0s);
  for (const WaveCost& wave : waves) excess += wave.alone;
  // No wave gets a third core while a second would help another, so that the most cores stay free throughout.
  for (int most = 2; most <= options_.cores; ++most) {
    const auto gain = [&](size_t wave) { return latency(waves[wave], threads[wave]) - latency(waves[wave], most); };
    for (size_t round = 0; round < waves.size() && excess > 0s; ++round) {
      // The least that suffices, or else the most.
      const auto merit = [&](size_t wave) {
        return gain(wave) >= excess ? std::pair(1, -gain(wave)) : std::pair(0, gain(wave));
      };
      std::optional<size_t> best;
      for (size_t wave = 0; wave < waves.size(); ++wave) {
        if (gain(wave) > kWaking / 4 && (!best || merit(wave) > merit(*best))) best = wave;
      }
      if (!best) break;
      excess -= gain(*best);
      threads[*best] = most;
    }
  }
  return threads;
}

}  // namespace saccade::graph
