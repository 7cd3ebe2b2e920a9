#include "saccade/forecast/batch_cost.h"

#include <bit>

namespace saccade::forecast {
namespace {

constexpr Seconds kUnmeasured = 5ms;
constexpr int64_t kTrials = 4;
constexpr int64_t kRetrialPeriod = 128;  // in batches
constexpr double kWorthwhile = 0.85;
constexpr double kOutlier = 4;  // such as a run that had to compile its model first

size_t level_of(size_t tasks) { return std::bit_width(tasks - 1); }

}  // namespace

void BatchCost::observe(size_t tasks, Seconds took) {
  Ewma& each = each_.at(level_of(tasks));
  const double sample = std::max(took.count() / tasks, 1e-6);
  each.add(each.samples() > 0 ? std::min(sample, kOutlier * each.value()) : sample);
  ++batches_;
}

Seconds BatchCost::expected(size_t tasks) const {
  for (size_t level = level_of(tasks) + 1; level-- > 0;) {
    if (each_.at(level).samples() > 0) return Seconds(each_[level].value() * tasks);
  }
  return kUnmeasured * tasks;
}

size_t BatchCost::batch_size() const {
  size_t level = 0;
  for (; level + 1 < each_.size() && each_[level].samples() >= kTrials; ++level) {
    const Ewma& larger = each_[level + 1];
    if (larger.samples() < kTrials || larger.value() < kWorthwhile * each_[level].value()) continue;
    return size_t{batches_ % kRetrialPeriod == 0 ? 2U : 1U} << level;
  }
  return size_t{1} << level;
}

}  // namespace saccade::forecast
