#pragma once

#include <deque>
#include <functional>
#include <map>
#include <vector>

#include "saccade/counting/tracking/observation.h"

namespace saccade::tracking {

/// Turns observations, which come late and only for analysed frames, into a steady box for each track in every frame,
/// and a pose if they have one.
class Trails {
 public:
  void add(const TrackUpdate& update);

  /// Frames before this moment will learn nothing more, and may be asked for.
  [[nodiscard]] Moment settled() const { return recent_.empty() ? Moment{} : recent_.front(); }

  /// By track id. Frames must be asked for in order, since earlier ones are forgotten.
  std::vector<Observation> in_frame(int64_t frame);

  /// Hands over, in order, all that is in the frames before `end` and has not been handed over yet.
  void release(int64_t end, const std::function<void(const Observation&)>& take);

 private:
  std::map<TrackId, std::deque<Observation>> tracks_;
  std::deque<Moment> recent_;
  int64_t released_ = 0;
};

}  // namespace saccade::tracking
