#include "saccade/counting/survey.h"

#include <format>
#include <set>

#include "saccade/output/table.h"

namespace saccade::counting {
namespace {

using events::Counts;
using output::Row;

/// Counts by kind, origin and destination.
std::map<Row, Counts> flows_in(const events::Totals& totals, const events::Site& site) {
  std::map<Row, Counts> flows;
  for (const auto& [movement, counts] : totals.movements) {
    flows[{"movement", site.gate_name(movement.first), site.gate_name(movement.second)}] = counts;
  }
  for (size_t line = 0; line < site.lines.size(); ++line) {
    flows[{"line", site.lines[line].name, "forward"}] = totals.lines[line].forward;
    flows[{"line", site.lines[line].name, "backward"}] = totals.lines[line].backward;
  }
  for (size_t zone = 0; zone < site.zones.size(); ++zone)
    flows[{"zone", site.zones[zone].name, ""}] = totals.zone_entries[zone];
  if (site.gates() == 0) flows[{"objects", "", ""}] = totals.objects;
  return flows;
}

}  // namespace

std::string survey_csv(const std::vector<events::Bins::Bin>& quarters, const Legend& legend) {
  std::set<Row> all_flows;
  std::set<int> labels;
  for (const auto& bin : quarters) {
    for (const auto& [flow, counts] : flows_in(bin.totals, legend.site)) {
      all_flows.insert(flow);
      for (const auto& [label, count] : counts) labels.insert(label);
    }
  }
  Row heading{"start", "end", "complete", "peak_hour", "kind", "from", "to", "total"};
  for (const int label : labels) heading.push_back(legend.class_name(label));
  std::string csv = output::csv_line(heading);

  const std::optional<events::PeakHour> peak = events::peak_hour(quarters);
  const auto when = [&](Seconds time) {
    return legend.calendar ? legend.calendar->text(time)
                           : std::format("{:%T}", std::chrono::round<std::chrono::seconds>(time));
  };
  for (size_t i = 0; i < quarters.size(); ++i) {
    const bool in_peak = peak && i >= peak->first_bin && i < peak->first_bin + 4;
    std::map<Row, Counts> flows = flows_in(quarters[i].totals, legend.site);
    for (const Row& flow : all_flows) {
      Row row{when(quarters[i].start), when(quarters[i].end), quarters[i].complete ? "yes" : "no",
              in_peak ? "yes" : "no"};
      row.insert(row.end(), flow.begin(), flow.end());
      row.push_back(std::to_string(events::total(flows[flow])));
      for (const int label : labels) row.push_back(std::to_string(flows[flow][label]));
      csv += output::csv_line(row);
    }
  }
  return csv;
}

}  // namespace saccade::counting
