#include "saccade/watch/counting.h"

#include <format>

#include "saccade/base/text.h"

namespace saccade::watch {
namespace {

// A stray blob or two is normal in a busy scene. More than a small share of the traffic is not.
constexpr double kWorryingShare = 0.12;

const LookOut& add_analysis(engine::Graph<Step>& graph, const analytics::Site& site, Size frame) {
  graph.add<Analyse>(site, frame);
  return graph.add<LookOut>(site, frame);
}

}  // namespace

Counted Counted::take_from(std::vector<std::string>& classes) {
  const bool unknown = std::erase_if(classes, [](const auto& name) { return lower(trim(name)) == "unknown"; }) > 0;
  return {unknown, !unknown || !classes.empty()};
}

Counting::Counting(engine::Graph<Step>& graph, const analytics::Site& site, Size frame, models::Detector& detector,
                   adapt::Gaze& gaze, Counted counted)
    : lookout(add_analysis(graph, site, frame)),
      closer(graph.add<LookCloser>(site, frame, detector, gaze)),
      pace(graph.add<CheckPace>(site, frame, detector.traits())),
      site_(site),
      classes_(detector.traits().classes),
      counted_(counted) {
  if (site.zones.empty() && !site.ground) graph.add<LookCoarser>(site, frame, detector, gaze);
  graph.add<KeepWanted>(counted.detected ? classes_.wanted : std::vector<bool>(classes_.wanted.size()),
                        counted.unknown);
}

std::vector<std::string> Counting::unrecognised() const {
  // With only trucks wanted, a missed car still matters no more than one among all vehicles.
  const auto total_of_kin = [&](const analytics::Counts& counts) {
    int64_t sum = 0;
    for (const auto& [label, count] : counts) sum += classes_.is_kin_of_wanted(label) ? count : 0;
    return sum;
  };
  std::vector<std::string> findings;
  const auto judge = [&](int64_t missed, int64_t found, const std::string& what) {
    if (counted_.unknown || missed <= kWorryingShare * (missed + found)) return;
    findings.push_back(
        std::format("about {} moving {} {} without being recognised", missed, missed == 1 ? "thing" : "things", what));
  };
  const analytics::Totals& detected = lookout.detected();
  for (size_t i = 0; i < detected.lines.size(); ++i) {
    judge(lookout.missed().lines[i].both_ways(),
          total_of_kin(detected.lines[i].forward) + total_of_kin(detected.lines[i].backward),
          "crossed " + site_.lines[i].name);
  }
  if (detected.lines.empty())
    judge(analytics::total(lookout.missed().objects), total_of_kin(detected.objects), "passed");
  return findings;
}

}  // namespace saccade::watch
