#pragma once

#include "saccade/count.h"
#include "saccade/counting/count.h"
#include "saccade/inference/detector_choice.h"
#include "saccade/output/json.h"

// Between the public types of counting and our own. Those that take public ones throw UsageError.
namespace saccade::api {

events::SiteText site_text(const CountingSite& site);
inline events::Site site_of(const CountingSite& site) { return events::parse_site(site_text(site)); }
sampling::Policy policy_of(const DetectionSettings& settings);

/// All that a count needs but its frames.
struct CountPlan {
  explicit CountPlan(const CountSettings& settings);

  counting::CountOptions options;
  inference::DetectorOptions detecting;
  inference::DetectorChoice models;
};

inline BoundingBox public_box(const Box& box) { return {box.left, box.top, box.right, box.bottom}; }
inline Box own_box(const BoundingBox& box) { return {box.left, box.top, box.right, box.bottom}; }

TrackedObject public_object(const tracking::Observation& seen, const counting::Legend& legend);
/// Appends those that are news.
void add_public_events(std::vector<SiteEvent>& to, std::span<const events::Event> events,
                       const counting::Legend& legend);
std::vector<LineTotal> public_lines(const events::Totals& totals, const events::Site& site);
CountReport public_report(const counting::CountResult& result);

/// As a command prints it.
std::string json_text(output::Json json, const std::vector<std::string>& warnings);

}  // namespace saccade::api
