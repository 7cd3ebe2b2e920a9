#pragma once

#include "saccade/base/detection.h"
#include "saccade/base/time.h"

namespace saccade::tracking {

/// How much speaks for a track being a real object, in confident detections. A post that is taken for a person now and
/// then never gathers enough, however high its scores: its misses cancel them.
class Evidence {
 public:
  /// `step` is the time since the frame before. Frames close together share their errors, and count for less.
  void add_hit(const Detection& detection, double confidence, Seconds step);
  /// Only for a miss in plain view.
  void add_miss(Seconds step);

  /// A detector that misses much must be believed sooner than a `dependable` one.
  [[nodiscard]] bool is_enough(bool dependable) const;
  /// Enough to wait for it while it is hidden.
  [[nodiscard]] bool is_promising() const;
  /// Never while it is where it was beyond doubt, as a parked car is.
  [[nodiscard]] bool is_spent() const { return sum_ < 0 && overlap(last_box_, proved_box_) < 0.5; }
  [[nodiscard]] bool has_moved() const { return has_moved_; }
  [[nodiscard]] const Box& first_box() const { return first_box_; }

 private:
  void add(double amount, Seconds step);

  double sum_ = 0;
  Box first_box_, last_box_, proved_box_;
  bool detected_ = false;  ///< Confidently, at least once.
  bool has_moved_ = false;
};

}  // namespace saccade::tracking
