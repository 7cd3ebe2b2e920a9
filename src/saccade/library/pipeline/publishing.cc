#include "saccade/library/pipeline/publishing.h"

#include "saccade/base/config/yaml_field.h"
#include "saccade/base/text.h"
#include "saccade/library/pipeline/compiler.h"
#include "saccade/library/pipeline/profile.h"
#include "saccade/library/pipeline/stored_results.h"

namespace saccade::pipeline {
namespace {

using State = Version::State;

/// The available pipelines as they would be with `replacement`, if any, in place of `name`. That one comes first.
Plan plan_after(const SourcesByName& available, const std::string& name, const Source* replacement) {
  SourcesByName after = available;
  after.erase(name);
  std::vector<Source> sources;
  if (replacement != nullptr) {
    sources.push_back(*replacement);
    after[name] = *replacement;
  }
  PipelineCompiler before(available), compiler(after);
  compiler.compile(sources);
  for (const auto& [other, source] : available) try {
      if (other == name || !before.try_compile(source)) continue;
      compiler.compile({&source, 1});
      sources.push_back(source);
    } catch (const Error& error) {
      throw Error("that would break the pipeline {}, which uses {}; {}", other, name, error.what());
    }
  return compiler.compile(sources);
}

void note_signatures(Registry& registry, const Plan& plan) {
  for (const Feature& feature : plan.features) registry.note_signature(feature.name, feature.signature);
}

/// Gives `finish` a draft whose files are in place, and takes them away again if that throws.
Version with_draft(Registry& registry, const Source& source, const Feature& feature,
                   const std::function<void(Version&)>& finish) {
  const std::optional<Version> trial = registry.find(source.name, State::kTrial);
  if (trial && trial->source.place.root != source.place.root)
    throw Error("{}: is on trial; publish that with --trial, or end it with 'saccade pipeline try --stop'",
                source.name);
  Version version = registry.draft(source);
  try {
    Registry::copy_files(version, feature.files);
    finish(version);
  } catch (const Error& error) {
    registry.discard(version);
    std::string cause = error.what();  // of the user's file, since the copy is gone
    const std::string& root = version.source.place.root;
    if (const size_t at = cause.find(root); at != std::string::npos) cause.erase(at, root.size());
    throw Error("{}", cause);
  } catch (...) {
    registry.discard(version);
    throw;
  }
  if (trial) registry.discard(*trial);
  return version;
}

}  // namespace

Version version_in(Registry& registry, const std::string& name, State state) {
  if (std::optional<Version> version = registry.find(lower(name), state)) return *version;
  const SourcesByName available = registry.sources(state);
  std::vector<std::string_view> known;
  for (const auto& [other, source] : available) known.push_back(other);
  throw Error("{}: no such pipeline is {}{}", quote(name), state == State::kTrial ? "on trial" : "published",
              known.empty() ? "" : "; " + config::suggestion(name, known));
}

Publication publish(library::Library& library, Runner& runner, const Source& source) {
  Registry registry(library);
  const SourcesByName available = registry.sources();
  const Feature feature = plan_after(available, source.name, &source).features.front();
  if (const std::optional<Version> current = registry.find(source.name, State::kPublished)) {
    PipelineCompiler compiler(available);
    const std::optional<Plan> plan = compiler.try_compile(current->source);
    if (plan && plan->features.front().signature == feature.signature && current->source.yaml == source.yaml)
      return {*current, false};
  }
  return {with_draft(registry, source, feature,
                     [&](Version& version) {
                       const Plan plan = plan_after(available, source.name, &version.source);
                       version.profile = profile(library, runner, plan, registry.versions());
                       if (runner.stopped())
                         throw Error("{}: was not published, because of the interruption", source.name);
                       version.state = State::kPublished;
                       library.database().transact([&] {
                         registry.store(version);
                         note_signatures(registry, plan);
                       });
                     }),
          true};
}

Version begin_trial(library::Library& library, const Source& source, double share) {
  Registry registry(library);
  const Feature feature = plan_after(registry.sources(), source.name, &source).features.front();
  return with_draft(registry, source, feature, [&](Version& version) {
    version.state = State::kTrial;
    version.share = share;
    version.since = library.database().integer("SELECT max(id) FROM resources");
    registry.store(version);
  });
}

Version roll_back(library::Library& library, const std::string& name, std::optional<int> number) {
  Registry registry(library);
  const Version current = version_in(registry, name, State::kPublished);
  std::optional<Version> chosen;
  for (const Version& version : registry.versions()) {
    if (version.source.name == current.source.name && version.state != State::kTrial &&
        (number ? version.number == *number : version.number < current.number && version.state != State::kUndone))
      chosen = version;
  }
  if (!chosen && number) throw Error("{}: has no version {}", name, *number);
  if (!chosen)
    throw Error("{}: has no version before {}; 'saccade pipeline remove' takes it away", name, current.number);
  const Plan plan = plan_after(registry.sources(), current.source.name, &chosen->source);
  chosen->state = State::kPublished;
  library.database().transact([&] {
    registry.store(*chosen);
    library.database().run("UPDATE pipelines SET state = 'undone' WHERE name = ? AND state = 'earlier' AND version > ?",
                           {current.source.name, int64_t{chosen->number}});
    note_signatures(registry, plan);
  });
  return *chosen;
}

void withdraw(library::Library& library, const std::string& name) {
  Registry registry(library);
  store::Database& database = library.database();
  if (!registry.find(name, State::kTrial)) version_in(registry, name, State::kPublished);
  const Plan rest = plan_after(registry.sources(), name, nullptr);
  std::vector<Path> folders;
  database.transact([&] {
    for (const Version& version : registry.versions()) {
      if (version.source.name == name) folders.push_back(version.source.place.root);
    }
    database.run("DELETE FROM pipelines WHERE name = ?", {name});
    database.run("DELETE FROM features WHERE name IN (?, ?)", {name, trial_mark(name)});
    note_signatures(registry, rest);

    PipelineCompiler compiler(registry.sources());
    std::set<std::string> useful;
    for (const Version& version : registry.versions()) {
      const std::optional<Plan> plan = compiler.try_compile(version.source);
      if (!plan) return;  // its results may be of use once its model is back
      for (const PlanStep& step : plan->steps) useful.insert(step.signature);
    }
    forget_results_except(database, useful);
  });
  for (const Path& folder : folders) remove_all(folder);
}

}  // namespace saccade::pipeline
