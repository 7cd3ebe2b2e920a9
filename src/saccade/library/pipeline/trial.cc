#include "saccade/library/pipeline/trial.h"

#include "saccade/library/pipeline/answer.h"
#include "saccade/library/pipeline/compiler.h"
#include "saccade/library/pipeline/stored_results.h"

namespace saccade::pipeline {
namespace {

/// The candidate is the plan's first feature, and the published version, if any, its second.
class ComparisonBuilder {
 public:
  ComparisonBuilder(library::Library& library, const Source& candidate) {
    Registry registry(library);
    std::vector<Source> sources{candidate};
    if (const std::optional<Version> published = registry.find(candidate.name, Version::State::kPublished)) {
      sources.push_back(published->source);
      comparison_.published = published->number;
    }
    plan_ = PipelineCompiler(registry.sources()).compile(sources);
  }

  [[nodiscard]] const Plan& plan() const { return plan_; }

  void add(const Item& item, const std::string& earlier_failure = "") {
    Comparison::File file{item.copies.front().path, {item.feature_result(plan_, 0), item.cost(plan_, 0)}};
    if (!earlier_failure.empty()) file.candidate.feature_result = {FeatureResult::kFailed, nullptr, earlier_failure};
    if (comparison_.published) {
      file.published = {item.feature_result(plan_, 1), item.cost(plan_, 1)};
      file.agreement = agreement(answer_of(file.candidate.feature_result, plan_.type_of(plan_.features[0])),
                                 answer_of(file.published.feature_result, plan_.type_of(plan_.features[1])));
    }
    if (file.candidate.feature_result.state != FeatureResult::kPending) comparison_.files.push_back(std::move(file));
  }

  Comparison finish(size_t library_files) {
    std::ranges::sort(comparison_.files, {}, [](const Comparison::File& file) {
      return std::tuple(file.candidate.feature_result.state != FeatureResult::kFailed, file.agreement, file.path);
    });
    comparison_.library_files = library_files;
    return comparison_;
  }

 private:
  Plan plan_;
  Comparison comparison_;
};

}  // namespace

Comparison try_on_library(library::Library& library, Runner& runner, const Source& source,
                          std::optional<double> share) {
  ComparisonBuilder builder(library, source);
  const auto contents = contents_of(library.database());
  const double wanted = share ? *share * contents.size() : std::clamp(0.1 * contents.size(), 10.0, 100.0);
  Job job{.plan = builder.plan(), .stage = "Trying"};
  for (auto copies = contents.begin(); copies != contents.end() && job.files.size() + 1e-9 < wanted; ++copies) {
    if (copies->front().presence() == library::Presence::kPresent) job.files.push_back(*copies);
  }
  job.prepare = [&](Item& item) { recall_results(library.database(), job.plan, item); };
  job.receive = [&](Item& item) { builder.add(item); };
  const RunStats stats = runner.run(job);
  Comparison comparison = builder.finish(contents.size());
  comparison.faults = stats.unavailable;
  return comparison;
}

Comparison report_of_trial(library::Library& library, const Version& trial) {
  store::Database& database = library.database();
  ComparisonBuilder builder(library, trial.source);
  std::map<int64_t, std::string> failures;
  database.run("SELECT location, value FROM features WHERE name = ?", {trial_mark(trial.source.name)},
               [&](const store::Row& row) { failures[row.integer(0)] = row.bytes(1); });
  const auto contents = contents_of(database);
  for (const std::vector<library::Location>& copies : contents) {
    if (!failures.contains(copies.front().id)) continue;
    Item item = Item::of(builder.plan(), copies);
    recall_results(database, builder.plan(), item);
    builder.add(item, failures[copies.front().id]);
  }
  return builder.finish(contents.size());
}

}  // namespace saccade::pipeline
