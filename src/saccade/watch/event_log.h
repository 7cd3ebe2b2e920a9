#pragma once

#include <map>

#include "saccade/base/files.h"
#include "saccade/output/json.h"
#include "saccade/watch/step.h"

namespace saccade::watch {

/// Where there are lines, that something moves is no news.
bool is_notable(const analytics::Event& event, const analytics::Site& site);
output::Json describe(const analytics::Event& event, const Legend& legend);

/// Writes events as CSV or JSON Lines, as the file's name says. Events become certain slightly out of order, so
/// each is held back for `sorting_delay`.
class EventLog final : public Operator {
 public:
  EventLog(const Path& path, Legend legend, Seconds sorting_delay);
  [[nodiscard]] std::string_view name() const override { return "events"; }
  void process(Step& step) override;

 private:
  void write(const analytics::Event& event);

  bool csv_;
  AtomicFile file_;
  Legend legend_;
  Seconds sorting_delay_;
  std::multimap<Seconds, analytics::Event> waiting_;
};

}  // namespace saccade::watch
