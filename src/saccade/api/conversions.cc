#include "saccade/api/conversions.h"

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/counting/count_report.h"
#include "saccade/counting/event_log.h"

namespace saccade::api {
namespace {

std::string gate_text(const std::string& name, std::span<const CountingSite::Corner> corners) {
  std::vector<std::string> points;
  for (const auto& [x, y] : corners) points.push_back(std::format("{},{}", x, y));
  return (name.empty() ? "" : name + "=") + join(points, ",");
}

void check_share(const char* what, std::optional<double> share) {
  if (share && !(*share >= 0 && *share <= 1)) throw UsageError("the {}, {}, is not from 0 to 1", what, *share);
}

}  // namespace

events::SiteText site_text(const CountingSite& site) {
  events::SiteText text;
  for (const auto& [name, ends] : site.lines)
    text.lines.push_back(
        gate_text(name, std::array<CountingSite::Corner, 2>{{{ends.x1, ends.y1}, {ends.x2, ends.y2}}}));
  for (const auto& [name, corners] : site.zones) text.zones.push_back(gate_text(name, corners));
  if (const auto& ground = site.ground) {
    text.ground = gate_text("", ground->corners);
    text.ground_size = std::format("{}x{}", ground->first_side_m, ground->second_side_m);
    if (ground->speed_limit_kmh) text.speed_limit = std::format("{}", *ground->speed_limit_kmh);
  }
  return text;
}

sampling::Policy policy_of(const DetectionSettings& settings) {
  check_share("confidence", settings.confidence);
  check_share("accuracy", settings.accuracy);
  if (!settings.fixed.empty()) {
    if (settings.accuracy) throw UsageError("an accuracy has no effect on a fixed resolution and rate");
    return {.fixed = sampling::Configuration::parse(settings.fixed)};
  }
  sampling::Policy policy = sampling::Policy::standard(sampling::Task::kCount);
  policy.accuracy = settings.accuracy.value_or(policy.accuracy);
  return policy;
}

CountPlan::CountPlan(const CountSettings& settings) {
  constexpr Seconds kLongestInterval = 24h * 366;
  if (!(settings.interval >= 1s && settings.interval <= kLongestInterval) || std::isnan(settings.interval.count()))
    throw UsageError("the interval, {} s, is not from a second to a year", settings.interval.count());
  options.site = site_of(settings.site);
  options.interval = settings.interval;
  if (!settings.start_time.empty()) options.calendar = Calendar::parse(settings.start_time);
  options.video.policy = policy_of(settings.detection);
  options.video.whole_frame = settings.whole_frame;
  detecting.classes = settings.classes;
  detecting.confidence = settings.detection.confidence;
  options.counted = counting::CountedKinds::take_from(detecting.classes);
  models = inference::DetectorChoice::of(inference::DetectorChoice::named(settings.detection.model), detecting.classes);
}

TrackedObject public_object(const tracking::Observation& seen, const counting::Legend& legend) {
  return {.track = seen.track,
          .time = seen.at.time,
          .box = public_box(seen.box),
          .score = seen.score,
          .class_id = seen.label,
          .class_name = legend.class_name(seen.label),
          .estimated = seen.estimated};
}

void add_public_events(std::vector<SiteEvent>& to, std::span<const events::Event> events,
                       const counting::Legend& legend) {
  using enum events::Event::Kind;
  static_assert(static_cast<int>(kSpeed) == static_cast<int>(SiteEvent::Kind::kSpeed));
  for (const events::Event& event : events) {
    if (!counting::is_notable(event, legend.site)) continue;
    to.push_back({.kind = static_cast<SiteEvent::Kind>(event.kind),
                  .time = event.time,
                  .track = event.track,
                  .class_id = event.label,
                  .class_name = legend.class_name(event.label),
                  .place = event.kind != kObject && event.kind != kSpeed ? legend.site.gate_name(event.gate) : "",
                  .exit = event.kind == kMovement ? legend.site.gate_name(event.exit_gate) : "",
                  .forward = event.forward,
                  .dwell = event.dwell,
                  .speed_kmh = event.speed_kmh,
                  .speed_spread_kmh = event.speed_spread_kmh,
                  .speeding = event.speeding});
  }
}

std::vector<LineTotal> public_lines(const events::Totals& totals, const events::Site& site) {
  std::vector<LineTotal> lines;
  lines.reserve(totals.lines.size());
  for (const auto& [forward, backward] : totals.lines)
    lines.push_back({site.gate_name(lines.size()), events::total(forward), events::total(backward)});
  return lines;
}

CountReport public_report(const counting::CountResult& result) {
  return {public_lines(result.tally.totals(), result.legend.site), result.run.warnings, counting::count_summary(result),
          json_text(counting::count_json(result), result.run.warnings)};
}

std::string json_text(output::Json json, const std::vector<std::string>& warnings) {
  json["warnings"] = warnings;
  return output::json_line(json);
}

}  // namespace saccade::api
