#pragma once

#include "saccade/server/archive.h"

namespace saccade::server {

struct EventFilter {
  std::string camera;  ///< Empty for all.
  std::string kind;    ///< Empty for all, or "alerts".
  std::optional<Seconds> from, to;
  std::optional<int64_t> after, before;  ///< Ids.
  int64_t limit = 100;
};

struct Gap {
  TimeSpan span;
  std::string reason;  ///< Empty for one that has not ended.
};

/// A time for which a camera was set to count some classes at a place, and how much of that it was watched.
struct PlaceWatch {
  live::Place place;
  std::optional<std::vector<std::string>> classes;  ///< Nothing if they were not recorded.
  Seconds watched{};
};
/// For how long the place was watched, for one class or, if `label` is empty, for any.
Seconds watched_at(const std::vector<PlaceWatch>& watches, const live::Place& place, const std::string& label = "");

/// The API's Event.
output::Json event_json(const live::CameraEvent& camera_event, std::optional<int64_t> id, bool has_snapshot);

/// Reads what an Archive wrote. For one thread at a time. Spans are in Unix time, and go by whole minutes.
class History {
 public:
  explicit History(const Path& file) : database_(file) {}

  /// The first ones after `filter.after` if that is set, else the last ones, backward.
  std::vector<output::Json> events(const EventFilter& filter);
  /// Empty if there is none.
  std::string snapshot(int64_t event);

  /// Nothing if it never was watched.
  std::optional<Seconds> watched_until(const std::string& camera);
  Counts counts(const std::string& camera, TimeSpan span);
  live::AnalysisTotals effort(const std::string& camera, TimeSpan span);
  /// Only those that were watched in the span.
  std::vector<PlaceWatch> places(const std::string& camera, TimeSpan span);
  /// Whether the camera was ever watched, or has an event.
  bool knows(const std::string& camera);
  /// Cut to the span. If `unwatched`, the time since the camera was last watched is one too.
  std::vector<Gap> gaps(const std::string& camera, TimeSpan span, bool unwatched);

 private:
  store::Database database_;
};

}  // namespace saccade::server
