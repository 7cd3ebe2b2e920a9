#pragma once

#include <deque>
#include <optional>

#include "saccade/fleet/agent_messages.h"

namespace saccade::fleet {

/// The results that one request has been given. Each frame counts once, even if two chains answer it during a move.
class ResultLog {
 public:
  struct Entry {
    int64_t number = 0;  ///< From 1, in order of arrival.
    int64_t frame = 0;
    Seconds time{}, latency{};
    std::string label;
    double score = 0;
    std::optional<AnalysisAnswer> answer;
  };

  void add(Seconds now, const Result& result, bool satisfies);
  /// After a break in service. The frames in it are not counted as lost, since the camera may begin again at 0.
  void restart();

  /// The last hundred.
  [[nodiscard]] const std::deque<Entry>& latest() const { return latest_; }
  [[nodiscard]] int64_t results() const { return results_; }
  [[nodiscard]] int64_t satisfying() const { return satisfying_; }
  /// Frames that were never answered, between two that were.
  [[nodiscard]] int64_t lost() const;
  /// The mean of those that came after a time.
  [[nodiscard]] std::optional<Seconds> latency_since(Seconds time) const;

 private:
  std::deque<Entry> latest_;
  int64_t results_ = 0, satisfying_ = 0;
  int64_t lost_before_ = 0, results_before_ = 0;
  int64_t lowest_frame_ = 0, highest_frame_ = 0;  ///< Since the restart.
};

}  // namespace saccade::fleet
