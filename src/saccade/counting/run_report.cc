#include "saccade/counting/run_report.h"

#include <format>

#include "saccade/base/printable.h"
#include "saccade/base/text.h"
#include "saccade/output/chart.h"
#include "saccade/output/html.h"

namespace saccade::counting {
namespace {

using Bin = Timeline::Bin;
using output::rounded;

output::Series series_of(const Run& run, std::string name, const std::function<double(const Bin&)>& value) {
  output::Series series{std::move(name)};
  for (const Bin& bin : run.timeline.bins()) series.values.push_back(value(bin));
  return series;
}

/// A sum over each bin as a mean over its seconds.
output::Series mean_of(const Run& run, std::string name, const auto& sum) {
  return series_of(run, std::move(name), [&](const Bin& bin) {
    const bool sliver = bin.watched < std::min<Seconds>(0.5s, run.read.duration / 2);  // its mean would be a spike
    return sliver ? NAN : std::invoke(sum, bin) / bin.watched.count();
  });
}

std::vector<output::Series> running_totals(const Run& run, const events::Site& site) {
  std::vector<output::Series> totals;
  for (size_t gate = 0; gate < std::max<size_t>(site.gates(), 1); ++gate) {
    double total = 0;
    totals.push_back(series_of(run, site.gates() > 0 ? site.gate_name(gate) : "moving objects",
                               [&](const Bin& bin) { return total += bin.arrivals[gate]; }));
  }
  return totals;
}

}  // namespace

output::Json run_json(const Run& run) {
  output::Json json{{"video", run.video.name},
                    {"width", run.video.size.width},
                    {"height", run.video.size.height},
                    {"duration", rounded(run.read.duration)},
                    {"frames", run.read.frames},
                    {"decoded_frames", run.read.decoded_frames},
                    {"quiet_seconds", rounded(run.read.quiet)},
                    {"analysed_frames", run.analysed_frames},
                    {"model", run.model},
                    {"runtime", run.runtime},
                    {"adaptation", sampling::mode_name(run.mode)},
                    {"configuration", run.timeline.usual().text()},
                    {"gflops", rounded(run.gflops, 3)},
                    {"peak_gflops", rounded(run.timeline.peak_gflops(), 3)}};
  for (const auto& [configuration, time] : run.timeline.shares())
    json["configuration_seconds"][configuration.text()] = rounded(time);
  for (size_t stage = 0; stage < kStageNames.size(); ++stage)
    json["busy_seconds"][kStageNames[stage]] = rounded(run.stage_times[stage]);
  return json;
}

std::string run_summary(const Run& run) {
  const auto shares = run.timeline.shares();
  std::vector<std::string> chosen;
  for (size_t i = 0; i < std::min<size_t>(shares.size(), 3); ++i) {
    const std::string share = std::format(" ({:.0f}%)", 100 * shares[i].second / run.read.duration);
    chosen.push_back(shares[i].first.text() + (shares.size() > 1 ? share : ""));
  }
  return std::format("{}: {}x{}, {} long; {} on {}\nAnalysed {} of {} frames, at {}{}\n",
                     printable_line(run.video.name), run.video.size.width, run.video.size.height,
                     clock_text(run.read.duration), run.model, run.runtime, run.analysed_frames, run.read.frames,
                     join(chosen, ", "), shares.size() > chosen.size() ? ", ..." : "");
}

std::string run_page(const Run& run, const Legend& legend, const std::string& summary) {
  output::HtmlPage page(run.video.name);
  for (const std::string& warning : run.warnings) page.add_warning(warning);
  page.add_preformatted(summary);
  const auto add = [&](const char* title, const std::vector<output::Series>& series) {
    page.add_figure(title, output::step_chart(series, run.timeline.width(), run.read.duration));
  };
  if (run.task == sampling::Task::kCount) add("Counted so far", running_totals(run, legend.site));
  add("Objects in view", {series_of(run, "tracked", [](const Bin& bin) { return bin.most_objects; })});
  add("Resolution, in pixels of the shorter side", {mean_of(run, "chosen", &Bin::side_seconds)});
  add("Frames a second", {mean_of(run, "chosen", &Bin::rate_seconds), mean_of(run, "analysed", &Bin::analysed_frames)});
  add("Work, in GFLOPs a second", {mean_of(run, "inference", &Bin::gflops)});
  for (const auto& [title, part] : {std::pair("Time on analysis, in milliseconds a second", &Bin::analysis),
                                    std::pair("Time on decoding, in milliseconds a second", &Bin::decoding)}) {
    add(title,
        {mean_of(run, "actual", [&](const Bin& bin) { return (bin.*part).actual / 1ms; }),
         mean_of(run, "forecast before each frame", [&](const Bin& bin) { return (bin.*part).forecast / 1ms; })});
  }
  return page.text();
}

}  // namespace saccade::counting
