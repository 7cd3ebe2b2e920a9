#pragma once

#include "saccade/library/match/overlay.h"

namespace saccade::match {

/// A guess at how two videos' times belong together.
struct TimeLine {
  Seconds query{}, candidate{};  ///< A moment in both.
  double speed = 1;              ///< Seconds of the candidate in a second of the query.

  [[nodiscard]] Seconds in_candidate(Seconds time) const { return candidate + (time - query) * speed; }
  [[nodiscard]] Seconds in_query(Seconds time) const { return query + (time - candidate) / speed; }
};

/// From this similarity on, two frames agree.
inline constexpr float kAgreeing = 0.5F;

/// The few best ways to lay `window` of the query along `stretches` of the candidate, up to `max_speed` either way.
/// The best at the same speed is among them. Each line's moment is the one in which the two agree best.
std::vector<TimeLine> find_time_lines(Overlay& overlay, const View& query, TimeSpan window, const View& candidate,
                                      std::span<const TimeSpan> stretches, double max_speed);

}  // namespace saccade::match
