#include "saccade/base/text.h"
#include "saccade/cli/library_text.h"
#include "saccade/cli/pipeline_work.h"
#include "saccade/library/pipeline/tuning.h"
#include "saccade/output/table.h"

namespace saccade::cli {
namespace {

pipeline::TuningOptions tuning_options_in(const PipelineArguments& arguments) {
  pipeline::TuningOptions options{.tolerance = arguments.tolerance, .rounds = arguments.rounds};
  for (const std::string_view typed : arguments.vary) {
    const size_t equals = typed.find('=');
    if (equals == std::string::npos) throw UsageError("--vary: {} is not like objects.lines=192,256", quote(typed));
    for (const std::string_view value : split(typed.substr(equals + 1), ","))
      options.choices[lower(trim(typed.substr(0, equals)))].emplace_back(value);
  }
  return options;
}

std::string changes_text(const pipeline::Variant& variant, std::string_view before_each) {
  std::vector<std::string> changes;
  changes.reserve(variant.changes.size());
  for (const auto& [key, value] : variant.changes) changes.push_back(std::format("{}{}={}", before_each, key, value));
  return join(changes, " ");
}

output::Json json_of_variant(const pipeline::Variant& variant) {
  output::Json json{{"changes", variant.changes},
                    {"score", output::rounded(variant.score, 4)},
                    {"seconds_per_file", output::rounded(variant.cost.count(), 5)}};
  if (!variant.failure.empty()) json["failure"] = variant.failure;
  return json;
}

/// The first, the chosen one, and those that no other beats in both score and cost.
std::string table_of_variants(const pipeline::Tuning& tuning) {
  std::vector<const pipeline::Variant*> listed;
  for (const pipeline::Variant& variant : tuning.variants) {
    const bool beaten = std::ranges::any_of(tuning.variants, [&](const pipeline::Variant& other) {
      return other.failure.empty() && other.score >= variant.score && other.cost < variant.cost;
    });
    if ((!beaten && variant.failure.empty()) || variant.changes.empty() || &variant == &tuning.variants[tuning.best])
      listed.push_back(&variant);
  }
  std::ranges::sort(listed, std::greater(),
                    [](const pipeline::Variant* variant) { return std::pair(variant->score, -variant->cost); });
  std::vector<output::Row> rows{{"score", "a file costs", "with", ""}};
  for (const pipeline::Variant* variant : listed) {
    rows.push_back({std::format("{:.3f}", variant->score), cost_text(variant->cost),
                    variant->changes.empty() ? "no change" : changes_text(*variant, ""),
                    variant == &tuning.variants[tuning.best] ? "chosen" : ""});
  }
  return output::text_table(rows);
}

}  // namespace

void tune_pipeline(const PipelineArguments& arguments, bool json) {
  constexpr size_t kFewExamples = 30;
  PipelineArguments rest = arguments;
  const pipeline::SourcesByName available = take_library(rest);
  if (rest.pipelines.size() != 1) throw UsageError("name one pipeline to tune, after its library if it has one");
  const pipeline::TuningOptions options = tuning_options_in(arguments);
  const pipeline::Source source = sources_in(rest, available).front();
  const pipeline::Examples examples = pipeline::read_examples(arguments.examples);
  pipeline::Runner runner = runner_for(arguments);
  const pipeline::Tuning tuning = tune(runner, available, source, examples, options);

  const pipeline::Variant& best = tuning.variants[tuning.best];
  Result result{{{"name", source.name}, {"examples", examples.size()}, {"best", json_of_variant(best)}},
                std::format("{}\nTried {} on {}. ", table_of_variants(tuning),
                            count_text(tuning.variants.size(), "variant"), count_text(examples.size(), "example"))};
  for (const pipeline::Variant& variant : tuning.variants) result.json["variants"].push_back(json_of_variant(variant));
  result.summary += best.changes.empty()
                        ? "It is best as it stands.\n"
                        : std::format("To use the chosen one, add this to 'try' or 'publish'{}:\n  {}\n",
                                      arguments.settings.empty() ? "" : ", in place of or beside your --set",
                                      changes_text(best, "--set "));
  if (best.score == 0)
    result.warnings.emplace_back(
        "no variant got any example right; are the labels spelt as 'saccade pipeline try' shows them?");
  if (examples.size() < kFewExamples && !best.changes.empty())
    result.warnings.emplace_back(
        "with so few examples the choice may be luck; 'saccade pipeline try' compares it on more files");
  print(std::move(result), json);
}

}  // namespace saccade::cli
