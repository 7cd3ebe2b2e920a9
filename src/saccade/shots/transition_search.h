#pragma once

#include <functional>
#include <vector>

#include "saccade/shots/signature_buffer.h"
#include "saccade/shots/transition.h"
#include "saccade/shots/transition_options.h"

namespace saccade::shots {

/// Whether a shot from one frame to before another would be too short.
using TooClose = std::function<bool(int64_t earlier, int64_t later)>;

/// Runs the detectors over a video's signatures, a few seconds behind the latest.
class TransitionSearch {
 public:
  /// `sensitivity` is from 0 to 1.
  TransitionSearch(int64_t first_frame, double rate, double sensitivity, const TransitionOptions& options = {});

  void add(const FrameSignature& signature);
  /// How many were found so far, clashing ones included.
  [[nodiscard]] size_t candidates() const { return found_.size(); }
  /// The most frames that a transition is found behind its place.
  [[nodiscard]] size_t lag() const;
  /// Takes out those that can clash with none that is left, and none that is yet to be found.
  std::vector<Transition> take_settled(const TooClose& too_close);
  /// The rest. One may be found more than once.
  std::vector<Transition> finish();

 private:
  void examine_next();

  SignatureBuffer buffer_;
  int64_t next_;
  TransitionOptions options_;
  float threshold_scale_;
  std::vector<Transition> found_;
};

/// In order. Of any that overlap, or that are too close, only the strongest is kept.
std::vector<Transition> strongest(std::vector<Transition> found, const TooClose& too_close);

}  // namespace saccade::shots
