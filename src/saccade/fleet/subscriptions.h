#pragma once

#include "saccade/counting/frame_result.h"
#include "saccade/fleet/agent_messages.h"

namespace saccade::fleet {

/// Makes each subscriber's answers of one analysis's results.
class Subscriptions {
 public:
  /// The detector's.
  explicit Subscriptions(std::vector<std::string> class_names) : class_names_(std::move(class_names)) {}

  /// Those that stay keep their totals. True if the analyser needs another site.
  bool update(std::span<const AnalysisOrder::Subscriber> subscribers);
  /// Everyone's lines, each once.
  [[nodiscard]] const events::Site& site() const { return site_; }
  [[nodiscard]] bool wants_whole_frame() const { return whole_frame_; }

  void count(std::span<const events::Event> events);
  /// One for each kind of answer, with all the requests that get it. `seen` are in one frame of this size.
  [[nodiscard]] std::vector<Result> answers(std::span<const tracking::Observation> seen, Size frame) const;

 private:
  struct Subscription {
    std::vector<bool> wanted;  ///< By label.
    std::vector<events::Line> lines;
    LineTotals totals;
  };

  std::vector<std::string> class_names_;
  std::map<int64_t, Subscription> subscriptions_;  ///< By request.
  events::Site site_;
  bool whole_frame_ = false;
};

}  // namespace saccade::fleet
