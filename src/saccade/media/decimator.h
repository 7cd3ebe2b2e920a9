#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "saccade/base/time.h"

namespace saccade::media {

/// Thins a video to a rate by taking the first frame of each slot of time, and foresees from packets alone
/// which frames will not be taken.
class Decimator {
 public:
  /// `step` is the usual time between frames.
  explicit Decimator(Seconds step) : step_(step) {}

  /// No rate takes every frame. May change at any time.
  void set_rate(std::optional<double> frames_per_second) { rate_ = frames_per_second; }

  /// For each packet in decoding order: whether an earlier packet serves its slot well enough.
  bool is_spare(Seconds time);

  /// For each decoded frame in display order: whether to take it.
  bool take(Seconds time);

 private:
  [[nodiscard]] int64_t slot(Seconds time) const;

  Seconds step_;
  std::optional<double> rate_;
  std::optional<Seconds> taken_;
  std::deque<Seconds> needed_;  ///< The latest packets that were not spare.
};

}  // namespace saccade::media
