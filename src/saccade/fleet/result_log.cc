#include "saccade/fleet/result_log.h"

#include <algorithm>
#include <ranges>

namespace saccade::fleet {

void ResultLog::add(Seconds now, const Result& result, bool satisfies) {
  constexpr size_t kKept = 100;
  const auto is_repeat = [&](const Entry& entry) {
    return entry.number > results_before_ && entry.frame == result.frame;
  };
  if (result.frame < 0 || std::ranges::any_of(latest_, is_repeat)) return;
  const bool first = results_ == results_before_;
  lowest_frame_ = first ? result.frame : std::min(lowest_frame_, result.frame);
  highest_frame_ = first ? result.frame : std::max(highest_frame_, result.frame);
  satisfying_ += satisfies ? 1 : 0;
  latest_.push_back({++results_, result.frame, now, Seconds(result.seconds), result.label, result.score});
  if (result.label.empty()) latest_.back().answer = result.answer;
  if (latest_.size() > kKept) latest_.pop_front();
}

void ResultLog::restart() {
  lost_before_ = lost();
  results_before_ = results_;
}

int64_t ResultLog::lost() const {
  const int64_t answered = results_ - results_before_;
  return lost_before_ + (answered > 0 ? std::max<int64_t>(highest_frame_ - lowest_frame_ - answered + 1, 0) : 0);
}

std::optional<Seconds> ResultLog::latency_since(Seconds time) const {
  Seconds sum{};
  int count = 0;
  for (const Entry& entry : latest_ | std::views::reverse) {
    if (entry.time <= time) break;
    sum += entry.latency;
    ++count;
  }
  return count > 0 ? std::optional(sum / count) : std::nullopt;
}

}  // namespace saccade::fleet
