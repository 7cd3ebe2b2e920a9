#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "saccade/analytics/event.h"
#include "saccade/analytics/gates.h"
#include "saccade/analytics/path.h"
#include "saccade/analytics/site.h"
#include "saccade/analytics/speed.h"

namespace saccade::analytics {

/// Turns tracks into a site's events. An event is given once it is certain, a little after its own time.
class Analyst {
 public:
  Analyst(Site site, Size frame);
  Analyst(const Analyst&) = delete;
  Analyst& operator=(const Analyst&) = delete;

  /// Takes every update of one tracker, the empty ones too.
  std::vector<Event> update(const tracking::TrackUpdate& update);

 private:
  struct Follower {
    Path path;
    std::vector<LineGate> lines;
    std::vector<ZoneGate> zones;
    SpeedMeter speed;
    tracking::Sighting latest;
    std::optional<int> label;                 ///< Fixed by its first event, so that all of them agree.
    std::optional<Seconds> unreported_start;  ///< When it began to move.
    std::optional<Seconds> missed_at;
    std::optional<Event> first_gate, last_gate;
  };

  Follower& follower_for(const tracking::Sighting& sighting);
  void see(Follower& follower, const tracking::Sighting& sighting);
  void walk(Follower& follower, const Footstep& step);
  void report_start(Follower& follower);
  void end(Follower& follower, Seconds now);
  void emit(Follower& follower, Event event);
  void emit(Follower& follower, size_t line, const LineGate::Crossing& crossing);
  void emit(Follower& follower, size_t zone, const ZoneGate::Change& change);

  Site site_;
  Size frame_;
  std::vector<Polygon> outlines_;
  std::optional<GroundPlane> ground_;
  std::map<tracking::TrackId, Follower> followers_;
  std::deque<Seconds> frame_times_;
  std::vector<Event> events_;
};

}  // namespace saccade::analytics
