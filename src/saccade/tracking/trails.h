#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "saccade/tracking/sighting.h"

namespace saccade::tracking {

/// Turns sightings, which come late and only for analysed frames, into a steady box for each track in every frame.
class Trails {
 public:
  void add(const TrackUpdate& update);

  /// Frames before this moment will learn nothing more, and may be asked for.
  [[nodiscard]] Moment settled() const { return recent_.empty() ? Moment{} : recent_.front(); }

  /// By track id. Frames must be asked for in order, since earlier ones are forgotten.
  std::vector<Sighting> in_frame(int64_t frame);

  /// The first frame from `frame` on that may have a box; none if there is no such frame yet.
  [[nodiscard]] std::optional<int64_t> next_frame(int64_t frame) const;

 private:
  std::map<TrackId, std::deque<Sighting>> tracks_;
  std::deque<Moment> recent_;
};

}  // namespace saccade::tracking
