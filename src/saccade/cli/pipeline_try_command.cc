#include "saccade/base/text.h"
#include "saccade/cli/inputs.h"
#include "saccade/cli/library_text.h"
#include "saccade/cli/pipeline_work.h"
#include "saccade/library/pipeline/answer.h"
#include "saccade/library/pipeline/publishing.h"
#include "saccade/library/pipeline/trial.h"
#include "saccade/output/table.h"

namespace saccade::cli {
namespace {

std::optional<double> share_in(const PipelineArguments& arguments) {
  if (trim(arguments.share).empty()) return std::nullopt;
  const std::optional<double> share = to_share(arguments.share);
  if (share <= 0) throw UsageError("--share: {} is not a share, such as 20% or 0.2", quote(arguments.share));
  return share;
}

std::string feature_text(const pipeline::FeatureResult& feature_result) {
  constexpr size_t kLongest = 48;
  const output::Json value = pipeline::json_of(feature_result);
  if (feature_result.state == pipeline::FeatureResult::kFailed) return "failed; " + printable(feature_result.failure);
  if (feature_result.state == pipeline::FeatureResult::kSkipped) return "(not of its classes)";
  if (value.empty()) return "-";
  if (value.is_number()) return std::format("{:.3g}", value.get<double>());
  if (value.is_object()) return std::format("a vector of {}", value.at("dimensions").get<int>());
  return value.is_array() ? printable(join(value, ", "), kLongest) : value.dump();
}

Result result_of_comparison(const pipeline::Comparison& comparison, const std::string& name) {
  constexpr size_t kMostRows = 20;
  const bool rival = comparison.published.has_value();
  Result result{{{"name", name},
                 {"published_version", rival ? output::Json(*comparison.published) : output::Json()},
                 {"files", output::Json::array()}}};
  std::vector<output::Row> rows{{"file", "gives"}};
  if (rival) rows = {{"file", "gives", std::format("version {} gives", *comparison.published)}};
  Seconds cost{}, published_cost{};
  double agreement = 0;
  size_t same = 0, failed = 0, notable = 0;
  for (const auto& [path, candidate, published, likeness] : comparison.files) {
    output::Json record{{"path", path.string()},
                        {"value", pipeline::json_of(candidate.feature_result)},
                        {"seconds", output::rounded(candidate.cost)}};
    if (rival)
      record.update({{"published_value", pipeline::json_of(published.feature_result)},
                     {"agreement", output::rounded(likeness, 3)}});
    result.json["files"].push_back(std::move(record));
    const bool has_failed = candidate.feature_result.state == pipeline::FeatureResult::kFailed,
               differs = has_failed || likeness < 0.995;
    notable += !rival || differs ? 1 : 0;
    if (rows.size() <= std::min(notable, kMostRows)) {
      rows.push_back({shown(path), feature_text(candidate.feature_result)});
      if (rival) rows.back().push_back(feature_text(published.feature_result));
    }
    cost += candidate.cost / comparison.files.size();
    published_cost += published.cost / comparison.files.size();
    agreement += likeness / comparison.files.size();
    same += differs ? 0 : 1;
    failed += has_failed ? 1 : 0;
  }
  result.json.update({{"failed", failed}, {"seconds_per_file", output::rounded(cost)}});
  if (comparison.files.empty()) {
    result.summary = "There is no file to try it on yet\n";
    return result;
  }
  const std::string unlisted =
      notable > kMostRows ? std::format("and {} more; --json has all\n", notable - kMostRows) : "";
  if (notable > 0) result.summary = output::text_table(rows) + unlisted + "\n";
  result.summary += std::format("Tried {} on {} of {}{}. Each costs {} of one core, so all would take about {}.\n",
                                name, comparison.files.size(), count_text(comparison.library_files, "file"),
                                failed > 0 ? std::format("; {} failed", failed) : "", cost_text(cost),
                                cost_text(cost * comparison.library_files));
  if (!rival) return result;
  result.json.update(
      {{"agreement", output::rounded(agreement, 3)}, {"published_seconds_per_file", output::rounded(published_cost)}});
  result.summary +=
      std::format("Version {} gives the same for {}, agrees {:.0f}% overall, and costs {}.\n", *comparison.published,
                  count_text(same, "file"), 100 * agreement, cost_text(published_cost));
  return result;
}

}  // namespace

void try_pipeline(const PipelineArguments& arguments, bool json) {
  constexpr double kUsualShare = 0.1;
  const std::optional<double> share = share_in(arguments);
  library::Library library(arguments.library, context_for(arguments));
  pipeline::Registry registry(library);
  if (arguments.report || arguments.stop) {
    const pipeline::Version trial = version_in(registry, arguments.pipelines.front(), pipeline::Version::State::kTrial);
    if (arguments.report) return print(result_of_comparison(report_of_trial(library, trial), trial.source.name), json);
    const FileLock lock = registry.lock();
    registry.discard(trial);
    return print({{{"stopped", trial.source.name}}, std::format("The trial of {} has ended\n", trial.source.name)},
                 json);
  }
  const pipeline::Source source = sources_in(arguments, registry.sources()).front();
  if (arguments.arriving) {
    const FileLock lock = registry.lock();
    const pipeline::Version trial = begin_trial(library, source, share.value_or(kUsualShare));
    return print({{{"name", source.name}, {"version", trial.number}, {"share", trial.share}},
                  std::format("{0} is on trial, on {1:g}% of the files that are added from now on.\n"
                              "'saccade pipeline try {2} {0} --report' shows how it does, and "
                              "'saccade pipeline publish {2} {0} --trial' publishes it.\n",
                              source.name, 100 * trial.share, arguments.library)},
                 json);
  }
  pipeline::Runner runner = runner_for(arguments);
  const pipeline::Comparison comparison = try_on_library(library, runner, source, share);
  if (!comparison.faults.empty()) throw Error("{}", join(comparison.faults, "; "));
  if (comparison.files.empty() && comparison.library_files > 0)
    throw Error(
        "{}", runner.stopped() ? "interrupted" : "the files are offline, or have changed since 'saccade add' saw them");
  Result result = result_of_comparison(comparison, source.name);
  if (!source.place.root.empty() && arguments.settings.empty()) result.warnings.push_back(frozen_warning(source.name));
  const bool all_failed = !comparison.files.empty() && result.json.at("failed") == comparison.files.size();
  print(std::move(result), json);
  if (all_failed) throw Error("{}: failed on every file", source.name);
}

}  // namespace saccade::cli
