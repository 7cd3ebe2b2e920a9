#pragma once

#include <functional>

#include "saccade/base/thread_pool.h"
#include "saccade/base/trace.h"

namespace saccade::graph {

/// The threads that one run of a step has been given.
class Stripes {
 public:
  Stripes(ThreadPool& pool, int threads, std::string_view graph, std::string_view step)
      : pool_(pool), threads_(threads), graph_(graph), step_(step) {}

  /// Calls `work(first, end)` for stripes that cover `rows`, some at the same time. The result must not depend on
  /// where they are cut.
  void over(int rows, const std::function<void(int, int)>& work) {
    constexpr int kEach = 8;  // so that a thread which starts late still finds some
    const int stripes = std::min(rows, threads_ > 1 ? kEach * threads_ : 1);
    help_ += pool_.share(threads_, stripes, [&](size_t stripe) {
      std::optional<Trace::Slice> slice;
      if (stripes > 1) slice.emplace(graph_, step_);
      work(static_cast<int>(rows * stripe / stripes), static_cast<int>(rows * (stripe + 1) / stripes));
    });
  }

  /// The CPU time of the threads other than the caller's.
  [[nodiscard]] Seconds help() const { return help_; }

 private:
  ThreadPool& pool_;
  int threads_;
  std::string_view graph_, step_;
  Seconds help_{};
};

}  // namespace saccade::graph
