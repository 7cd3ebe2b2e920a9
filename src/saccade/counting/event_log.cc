#include "saccade/counting/event_log.h"

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/output/json.h"
#include "saccade/output/table.h"

namespace saccade::counting {
namespace {

using events::Event;
using output::Json;
using output::rounded;

const output::Row kColumns{"time",      "clock", "event", "track",     "class",           "place",
                           "direction", "exit",  "dwell", "speed_kmh", "speed_spread_kmh"};

bool is_csv(const Path& path) {
  const std::string ending = lower(path.extension().string());
  if (ending == ".csv") return true;
  if (ending == ".jsonl" || ending == ".ndjson" || ending.empty()) return false;
  throw UsageError("{}: the name of an events file must end in .csv or .jsonl", path.string());
}

}  // namespace

bool is_notable(const Event& event, const events::Site& site) {
  return event.kind != Event::Kind::kObject || site.lines.empty();
}

Json describe(const Event& event, const Legend& legend) {
  using enum Event::Kind;
  constexpr std::array kNames{"object", "crossing", "enter", "leave", "movement", "speed"};
  Json record{{"time", rounded(event.time)}};
  if (legend.calendar) record["clock"] = legend.calendar->text(event.time, true);
  record["event"] = event.speeding ? "speeder" : kNames[static_cast<size_t>(event.kind)];
  if (event.track != 0) record["track"] = event.track;
  record["class"] = legend.class_name(event.label);
  if (event.kind != kObject && event.kind != kSpeed) record["place"] = legend.site.gate_name(event.gate);
  if (event.kind == kCrossing) record["direction"] = event.forward ? "forward" : "backward";
  if (event.kind == kMovement) record["exit"] = legend.site.gate_name(event.exit_gate);
  if (event.kind == kLeave) record["dwell"] = rounded(event.dwell);
  if (event.kind == kSpeed) {
    record["speed_kmh"] = rounded(event.speed_kmh, 1);
    record["speed_spread_kmh"] = rounded(event.speed_spread_kmh, 1);
  }
  return record;
}

EventLog::EventLog(const Path& path, Legend legend, Seconds sorting_delay)
    : csv_(is_csv(path)), file_(path), legend_(std::move(legend)), sorting_delay_(sorting_delay) {
  if (csv_) file_.write(output::csv_line(kColumns));
}

void EventLog::add(const FrameResult& result) {
  for (const Event& event : result.events) {
    if (is_notable(event, legend_.site)) waiting_.emplace(event.time, event);
  }
  while (!waiting_.empty() && (!result.frame || waiting_.begin()->first + sorting_delay_ <= result.frame->time)) {
    write(waiting_.begin()->second);
    waiting_.erase(waiting_.begin());
  }
  if (!result.frame) file_.commit();
}

void EventLog::write(const Event& event) {
  const Json record = describe(event, legend_);
  if (!csv_) return file_.write(output::json_line(record));
  file_.write(output::csv_line(output::row_of(record, kColumns)));
}

}  // namespace saccade::counting
