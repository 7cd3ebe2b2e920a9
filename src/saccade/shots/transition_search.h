#pragma once

#include <functional>
#include <vector>

#include "saccade/shots/reel.h"
#include "saccade/shots/transition.h"

namespace saccade::shots {

/// Runs the finders over a video's sketches, a few seconds behind the latest.
class TransitionSearch {
 public:
  /// `sensitivity` is from 0 to 1.
  TransitionSearch(int64_t first_frame, double rate, double sensitivity);

  void add(const Sketch& sketch);
  /// How many were found so far, clashing ones included.
  [[nodiscard]] size_t leads() const { return found_.size(); }
  /// The most frames that a transition is found behind its place.
  [[nodiscard]] size_t lag() const;
  /// One may be found more than once.
  std::vector<Transition> finish();

 private:
  void examine_next();

  Reel reel_;
  int64_t next_;
  float caution_;
  std::vector<Transition> found_;
};

/// In order. Of any that overlap, or that are too close, only the strongest is kept.
std::vector<Transition> strongest(std::vector<Transition> found,
                                  const std::function<bool(int64_t earlier, int64_t later)>& too_close);

}  // namespace saccade::shots
