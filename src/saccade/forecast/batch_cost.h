#pragma once

#include <array>

#include "saccade/base/time.h"
#include "saccade/forecast/cost_model.h"

namespace saccade::forecast {

/// Learns how long batches of one kind of task take, and how large a batch still pays.
class BatchCost {
 public:
  void observe(size_t tasks, Seconds took);

  [[nodiscard]] Seconds expected(size_t tasks) const;
  /// Doubles, up to 16, for as long as that makes each task clearly cheaper. Tries the next size now and then.
  [[nodiscard]] size_t batch_size() const;

 private:
  std::array<CostModel, 5> each_;  ///< Seconds a task, in batches of up to 1, 2, 4, 8 and 16.
  std::array<int64_t, 5> trials_{};
  int64_t batches_ = 0;
};

}  // namespace saccade::forecast
