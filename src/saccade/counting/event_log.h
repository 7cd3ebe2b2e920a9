#pragma once

#include <map>

#include "saccade/base/files.h"
#include "saccade/counting/frame_result.h"
#include "saccade/counting/legend.h"
#include "saccade/output/json.h"

namespace saccade::counting {

/// Where there are lines, that something moves is no news.
bool is_notable(const events::Event& event, const events::Site& site);
output::Json describe(const events::Event& event, const Legend& legend);

/// Writes events as CSV or JSON Lines, as the file's name says. Events become certain slightly out of order, so
/// each is held back for `sorting_delay`.
class EventLog {
 public:
  EventLog(const Path& path, Legend legend, Seconds sorting_delay);
  /// The last result, which has no frame, completes the file.
  void add(const FrameResult& result);

 private:
  void write(const events::Event& event);

  bool csv_;
  AtomicFile file_;
  Legend legend_;
  Seconds sorting_delay_;
  std::multimap<Seconds, events::Event> waiting_;
};

}  // namespace saccade::counting
