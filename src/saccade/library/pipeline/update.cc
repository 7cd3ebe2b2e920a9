#include "saccade/library/pipeline/update.h"

#include "saccade/base/text.h"
#include "saccade/library/features.h"
#include "saccade/library/pipeline/compiler.h"
#include "saccade/library/pipeline/profile.h"
#include "saccade/library/pipeline/stored_results.h"

namespace saccade::pipeline {
namespace {

library::Feature stored_feature(const Plan& plan, const Feature& feature, const FeatureResult& feature_result) {
  library::Feature stored{.name = feature.name, .signature = feature.signature, .failure = feature_result.failure};
  if (!feature_result.value) return stored;
  library::Field& field = stored.field.emplace();
  std::visit(
      [&]<class Held>(const Held& held) {
        if constexpr (std::is_same_v<Held, Mentions>) {
          stored.mentions = held;
        } else if constexpr (!std::is_same_v<Held, operators::SampledFrames>) {
          field.value = held;
        }
      },
      *feature_result.value);
  std::vector<std::string> lines;
  for (const Mention& mention : stored.mentions) lines.push_back(mention.text);
  if (plan.type_of(feature) == operators::Type::kText) field.value = join(lines, "\n");
  if (plan.type_of(feature) == operators::Type::kTags) {
    std::ranges::transform(lines, lines.begin(), library::tag_of);
    field.value = library::Tags(lines.begin(), lines.end());
  }
  return stored;
}

class Update {
 public:
  Update(library::Library& library, Runner& runner)
      : database_(library.database()), registry_(library), runner_(runner) {}

  UpdateReport run(const UpdateOptions& options) {
    make_plan();
    if (versions_.empty()) return report_;
    if (options.retry) database_.run("DELETE FROM features WHERE type = 'failed'");
    Job job{.plan = plan_, .stage = "Running pipelines", .flow = flow_options(plan_, versions_)};
    job.flow.allocation = options.allocation;
    job.remote = options.remote;
    job.workers = options.workers;
    job.files = files_that_lack_any();
    job.prepare = [&](Item& item) {
      item.wanted = lacking_.at(item.copies.front().id);
      recall_results(database_, plan_, item);
    };
    job.advance = [&](Item& item, std::optional<size_t> step) { commit(item, step); };
    report_.files = std::ssize(job.files);
    report_.stats = runner_.run(job);
    std::ranges::copy(report_.stats.unavailable, std::back_inserter(report_.faults));
    database_.flush();
    return report_;
  }

 private:
  /// A pipeline that has lost its model does not hold up the others.
  void make_plan() {
    PipelineCompiler compiler(registry_.sources());
    std::vector<Source> sources;
    for (const Version& version : registry_.versions()) try {
        if (!version.runs()) continue;
        compiler.compile({&version.source, 1});
        sources.push_back(version.source);
        versions_.push_back(version);
      } catch (const Error& error) {
        report_.faults.push_back(std::format("{} cannot run: {}", version.source.name, error.what()));
      }
    plan_ = compiler.compile(sources);
    for (size_t index = 0; index < versions_.size(); ++index) {
      Feature& feature = plan_.features[index];
      if (is_trial(index)) {
        feature.name = trial_mark(feature.name);
      } else {
        registry_.note_signature(feature.name, feature.signature);
        report_.features[feature.name];
      }
    }
  }

  [[nodiscard]] bool is_trial(size_t feature) const { return versions_[feature].state == Version::State::kTrial; }

  /// The longest first, so that no worker is left with one at the end.
  std::vector<std::vector<library::Location>> files_that_lack_any() {
    std::vector<std::vector<library::Location>> files = contents_of(database_);
    for (size_t index = 0; index < versions_.size(); ++index) {
      const Feature& feature = plan_.features[index];
      std::set<int64_t> done;
      database_.run("SELECT location FROM features WHERE name = ? AND signature = ?", {feature.name, feature.signature},
                    [&](const store::Row& row) { done.insert(row.integer(0)); });
      for (const std::vector<library::Location>& copies : files) {
        const library::Location& file = copies.front();
        if (is_trial(index) &&
            (file.resource <= versions_[index].since || sampling_rank(file) >= versions_[index].share))
          continue;
        if (std::ranges::all_of(copies, [&](const library::Location& copy) { return done.contains(copy.id); }))
          continue;
        lacking_.try_emplace(file.id, versions_.size()).first->second[index] = true;
        if (!is_trial(index)) report_.features[feature.name].pending += std::ssize(copies);
      }
    }
    std::erase_if(files, [&](const auto& copies) { return !lacking_.contains(copies.front().id); });
    std::ranges::stable_sort(files, std::greater(), [](const auto& copies) { return copies.front().duration; });
    return files;
  }

  void commit(Item& item, std::optional<size_t> step) {
    database_.transact([&] {
      if (step) keep_result(database_, plan_, item, *step);
      for (size_t index = 0; index < versions_.size(); ++index) {
        const FeatureResult feature_result = item.wanted[index] ? item.feature_result(plan_, index) : FeatureResult();
        if (feature_result.state == FeatureResult::kPending) continue;
        item.wanted[index] = false;
        library::Feature stored = stored_feature(plan_, plan_.features[index], feature_result);
        if (is_trial(index)) stored = {.name = stored.name, .signature = stored.signature, .failure = stored.failure};
        for (const library::Location& copy : item.copies) {
          write_feature(database_, copy, stored);
          if (!is_trial(index)) count(stored.name, copy, feature_result);
        }
      }
    });
  }

  void count(const std::string& name, const library::Location& file, const FeatureResult& feature_result) {
    constexpr size_t kMostWarnings = 20;
    UpdateReport::Counts& counts = report_.features[name];
    --counts.pending;
    ++(feature_result.state == FeatureResult::kMade      ? counts.made
       : feature_result.state == FeatureResult::kSkipped ? counts.skipped
                                                         : counts.set_aside);
    if (feature_result.state == FeatureResult::kFailed && report_.warnings.size() < kMostWarnings)
      report_.warnings.push_back(std::format("{}: set aside for {} after {} tries; {}", file.path.string(), name,
                                             kMostTries, feature_result.failure));
  }

  store::Database& database_;
  Registry registry_;
  Runner& runner_;
  UpdateReport report_;
  Plan& plan_ = report_.plan;
  std::vector<Version> versions_;                 ///< For each feature.
  std::map<int64_t, std::vector<bool>> lacking_;  ///< By the first copy's id.
};

}  // namespace

UpdateReport update(library::Library& library, Runner& runner, const UpdateOptions& options) {
  return Update(library, runner).run(options);
}

}  // namespace saccade::pipeline
