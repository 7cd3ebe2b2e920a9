#include "saccade/image/resample_plan.h"

#include <algorithm>
#include <climits>
#include <cmath>

namespace saccade::image {

std::vector<Taps> plan_taps(const Stretch& stretch) {
  const double step = (stretch.end - stretch.begin) / stretch.count;
  // A window one sample wide, slid over square samples, is linear interpolation.
  const double window = std::clamp(step, 1.0, 1.0 * stretch.source_length);
  std::vector<Taps> plan(stretch.count);
  for (int i = 0; i < stretch.count; ++i) {
    const double from = std::clamp(stretch.begin + (i + 0.5) * step - window / 2, 0.0, stretch.source_length - window);
    const double to = from + window;
    constexpr double kNegligible = 1e-6;
    plan[i].first = static_cast<int>(from + kNegligible);
    for (int sample = plan[i].first; sample < to - kNegligible; ++sample) {
      plan[i].weights.push_back(
          static_cast<float>((std::min(to, sample + 1.0) - std::max(from, 1.0 * sample)) / window));
    }
  }
  return plan;
}

namespace {

ShufflePlan plan_sums(const std::vector<Taps>& taps, int lane_count) {
  ShufflePlan plan;
  for (size_t start = 0; start < taps.size(); start += ShufflePlan::kGroup) {
    const auto sample = [&](size_t i) -> const Taps& { return taps[std::min(start + i, taps.size() - 1)]; };
    size_t longest = 0;
    for (int i = 0; i < ShufflePlan::kGroup; ++i) longest = std::max(longest, sample(i).weights.size());
    for (size_t used = 0; used < longest; used += lane_count) {
      for (int i = 0; i < ShufflePlan::kGroup; ++i) {
        const auto& [first, weights] = sample(i);
        plan.offsets.push_back(first + static_cast<int32_t>(std::min(used, weights.size())));
        for (size_t tap = used; tap < used + lane_count; ++tap)
          plan.weights.push_back(tap < weights.size() ? weights[tap] : 0);
      }
    }
    plan.term_ends.push_back(static_cast<int32_t>(plan.offsets.size()));
  }
  return plan;
}

}  // namespace

ShufflePlan plan_shuffles(const std::vector<Taps>& taps, int lane_count) {
  constexpr size_t kManyTaps = 4;
  if (taps.front().weights.size() >= kManyTaps) return plan_sums(taps, lane_count);
  ShufflePlan plan;
  const auto count = static_cast<int>(taps.size());
  for (int start = 0; start < count; start += lane_count) {
    const int lanes = std::min(lane_count, count - start);
    std::vector<int> used(lanes, 0);
    const auto next_source = [&](int lane) {
      const Taps& tap = taps[start + lane];
      return used[lane] < std::ssize(tap.weights) ? tap.first + used[lane] : INT_MAX;
    };
    while (true) {
      int offset = INT_MAX;
      for (int lane = 0; lane < lanes; ++lane) offset = std::min(offset, next_source(lane));
      if (offset == INT_MAX) break;
      plan.offsets.push_back(offset);
      for (int lane = 0; lane < lane_count; ++lane) {
        const bool served = lane < lanes && next_source(lane) - offset < lane_count;
        plan.lanes.push_back(served ? next_source(lane) - offset : 0);
        plan.weights.push_back(served ? taps[start + lane].weights[used[lane]++] : 0);
      }
    }
    plan.term_ends.push_back(static_cast<int32_t>(plan.offsets.size()));
  }
  return plan;
}

}  // namespace saccade::image
