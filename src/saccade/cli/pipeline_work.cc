#include "saccade/cli/pipeline_work.h"

#include "saccade/base/text.h"
#include "saccade/cli/library_text.h"

namespace saccade::cli {
namespace {

output::Json json_of_update(const pipeline::UpdateReport& report) {
  using output::Json;
  Json json{{"files", report.files},
            {"seconds", output::rounded(report.stats.elapsed)},
            {"workers", report.stats.workers},
            {"features", Json::object()},
            {"steps", Json::array()}};
  for (const auto& [name, counts] : report.features) {
    json["features"][name] = {{"made", counts.made},
                              {"skipped", counts.skipped},
                              {"set_aside", counts.set_aside},
                              {"pending", counts.pending}};
  }
  for (size_t index = 0; index < report.stats.steps.size(); ++index) {
    const auto& [runs, failures, busy, loading] = report.stats.steps[index];
    json["steps"].push_back({{"name", report.plan.steps[index].name},
                             {"runs", runs},
                             {"failures", failures},
                             {"seconds", output::rounded(busy)},
                             {"loading_seconds", output::rounded(loading.time)}});
  }
  return json;
}

std::string summary_of_update(const pipeline::UpdateReport& report, bool stopped) {
  if (report.files == 0) return report.features.empty() ? "" : "The features are up to date\n";
  std::string text;
  for (const auto& [name, counts] : report.features) {
    std::vector<std::string> parts;
    for (const auto& [count, state] : {std::pair(counts.made, "done"),
                                       {counts.skipped, "not of its classes"},
                                       {counts.set_aside, "set aside"},
                                       {counts.pending, "still to do"}}) {
      if (count > 0) parts.push_back(std::format("{} {}", count, state));
    }
    if (!parts.empty()) text += std::format("{}: {}\n", name, join(parts, ", "));
  }
  if (stopped) return text;
  return text +
         std::format("Went through {} in {}\n", count_text(report.files, "file"), cost_text(report.stats.elapsed));
}

}  // namespace

pipeline::Runner runner_for(const LibraryArguments& arguments) {
  return pipeline::Runner(context_for(arguments), arguments.input.threads == 0);
}

std::vector<std::string> update_features(library::Library& library, pipeline::Runner& runner,
                                         const pipeline::UpdateOptions& options, Result& result) {
  const pipeline::UpdateReport report = pipeline::update(library, runner, options);
  result.json["pipelines"] = json_of_update(report);
  result.summary += summary_of_update(report, runner.stopped());
  std::ranges::copy(report.warnings, std::back_inserter(result.warnings));
  const bool left =
      std::ranges::any_of(report.features, [](const auto& feature) { return feature.second.pending > 0; });
  if (left && report.faults.empty()) {
    result.summary += runner.stopped() ? "'saccade pipeline run' does the rest\n"
                                       : "Those files are offline, or have changed since 'saccade add' saw them\n";
  }
  return report.faults;
}

std::vector<pipeline::Source> sources_in(const PipelineArguments& arguments, const pipeline::SourcesByName& available) {
  if (!arguments.settings.empty() && arguments.pipelines.size() != 1) throw UsageError("--set: name one pipeline");
  std::vector<pipeline::Source> sources;
  for (const std::string& typed : arguments.pipelines) {
    pipeline::Source source = pipeline::find_source(typed, available);
    if (std::ranges::count(sources, source.name, &pipeline::Source::name) > 0)
      throw UsageError("{}: is the second pipeline with the name {}", typed, source.name);
    apply_overrides(source, arguments.settings);
    sources.push_back(std::move(source));
  }
  return sources;
}

pipeline::SourcesByName take_library(PipelineArguments& arguments) {
  if (!library::facts_of(Path(arguments.pipelines.front()) / library::Library::kDatabaseName)) return {};
  arguments.library = arguments.pipelines.front();
  arguments.pipelines.erase(arguments.pipelines.begin());
  library::Library library(arguments.library, context_for(arguments));
  return pipeline::Registry(library).sources();
}

std::string frozen_warning(const std::string& name) {
  return std::format("'{}' is the library's copy, with its --set; for changes, name the file or give --set again",
                     name);
}

std::string cost_text(Seconds cost) {
  if (cost >= 100s) return clock_text(cost);
  return cost < 1s ? std::format("{:.0f} ms", 1000 * cost.count()) : std::format("{:.1f} s", cost.count());
}

}  // namespace saccade::cli
