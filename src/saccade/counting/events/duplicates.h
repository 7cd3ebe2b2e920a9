#pragma once

#include <deque>
#include <memory>

#include "saccade/counting/events/event.h"

namespace saccade::events {

/// Finds a crossing that is another's over again. A detector may box a vehicle's lamps and its body apart, so steadily
/// that each gets a track. Two vehicles cannot cross in one place at one moment, after overlapping all the way.
class DuplicateCrossings {
 public:
  /// A track's latest boxes, which go on growing after its crossing.
  using Trail = std::deque<std::pair<Seconds, Box>>;
  static void extend(Trail& trail, Seconds time, const Box& box);

  /// Otherwise it is remembered.
  bool is_duplicate(const Event& crossing, const std::shared_ptr<const Trail>& trail);

 private:
  std::deque<std::pair<Event, std::shared_ptr<const Trail>>> recent_;
};

}  // namespace saccade::events
