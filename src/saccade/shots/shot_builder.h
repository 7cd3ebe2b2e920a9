#pragma once

#include <deque>

#include "saccade/shots/frame_digest.h"
#include "saccade/shots/histogram_log.h"
#include "saccade/shots/splitter.h"
#include "saccade/shots/transition_search.h"

namespace saccade::shots {

/// Takes a video's frames in order, and makes shots of them.
class ShotBuilder {
 public:
  /// The options must outlive it.
  ShotBuilder(const SplitOptions& options, double rate, int64_t first_frame);

  void add(const DigestedRun& run);
  /// The shots that no later frame can change, whose frames are then forgotten. They are some ten seconds behind.
  /// Calling it changes no shot. With `by_histogram` there are none.
  std::vector<Shot> take_settled();
  /// All the others, of which there is at least one. There must have been a frame.
  std::vector<Shot> finish();

  /// Whether the frames came at the rate.
  [[nodiscard]] bool steady() const { return steady_; }

 private:
  [[nodiscard]] int64_t end_frame() const { return open_.start_frame + std::ssize(times_); }
  [[nodiscard]] Seconds time_of(int64_t frame) const {
    return frame < end_frame() ? times_[frame - open_.start_frame] : end_time_;
  }
  [[nodiscard]] TooClose too_short() const;
  /// Ends a shot at each of the candidates that is kept.
  std::vector<Shot> split_at(std::vector<Transition> found);
  [[nodiscard]] Shot ended_at(int64_t end) const;

  const SplitOptions& options_;
  Seconds step_;
  image::HistogramEngine engine_;
  TransitionSearch search_;
  HistogramLog log_;
  std::vector<float> latest_shares_;
  std::vector<Transition> steps_;  ///< Of the histograms.
  Shot open_;                      ///< The first that has not been handed out.
  std::deque<Seconds> times_;      ///< From its start on.
  std::deque<bool> blank_;         ///< Likewise.
  Seconds end_time_{};
  bool steady_ = true;
};

}  // namespace saccade::shots
