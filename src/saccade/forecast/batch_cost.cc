#include "saccade/forecast/batch_cost.h"

#include <bit>

namespace saccade::forecast {
namespace {

constexpr Seconds kUnmeasured = 5ms;
constexpr int64_t kTrials = 4;
constexpr int64_t kRetrialPeriod = 128;  // in batches
constexpr double kWorthwhile = 0.85;

size_t level_of(size_t tasks) { return std::bit_width(tasks - 1); }

}  // namespace

void BatchCost::observe(size_t tasks, Seconds took) {
  const size_t level = level_of(tasks);
  // The first run of all may have had to compile its model, so the second starts afresh.
  if (++batches_ == 2) each_.fill({});
  each_.at(level).observe({took.count() / tasks});
  ++trials_[level];
}

Seconds BatchCost::expected(size_t tasks) const {
  for (size_t level = level_of(tasks) + 1; level-- > 0;) {
    if (each_.at(level).ready()) return Seconds(each_[level].expected() * tasks);
  }
  return kUnmeasured * tasks;
}

size_t BatchCost::batch_size() const {
  const auto usual = [&](size_t level) { return each_[level].quantile(0.5); };
  size_t level = 0;
  for (; level + 1 < each_.size() && trials_[level] >= kTrials; ++level) {
    if (trials_[level + 1] < kTrials || usual(level + 1) < kWorthwhile * usual(level)) continue;
    return size_t{batches_ % kRetrialPeriod == 0 ? 2U : 1U} << level;
  }
  return size_t{1} << level;
}

}  // namespace saccade::forecast
