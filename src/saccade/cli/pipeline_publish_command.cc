#include "saccade/base/text.h"
#include "saccade/cli/library_text.h"
#include "saccade/cli/pipeline_work.h"
#include "saccade/fleet/cluster/worker_pods.h"
#include "saccade/library/pipeline/compiler.h"
#include "saccade/library/pipeline/publishing.h"

namespace saccade::cli {
namespace {

/// Null unless --replicas asks for one.
std::unique_ptr<cluster::WorkerPods> worker_pods_for(const PipelineArguments& arguments) {
  if (arguments.replicas == 0) return nullptr;
  const ClusterArguments& given = arguments.cluster;
  const net::Address listen = net::Address::parse(arguments.address, 0);
  if (listen.is_wildcard()) throw UsageError("--listen: name an address of this computer that pods can reach");
  if (fleet_key().empty()) throw UsageError("--replicas needs the Secret's fleet-key in {}", net::Mesh::kKeyVariable);
  const std::string name =
      given.name.empty() ? "library-" + sha256(std::filesystem::canonical(arguments.library).native()).substr(0, 8)
                         : given.name;
  return std::make_unique<cluster::WorkerPods>(
      given.connect(), cluster::WorkerPods::Options{name, given.site, listen, fleet_key(), log_line},
      Context{.stop = &interruption()});
}

/// A library whose pipelines no other process may change or run meanwhile.
class LockedLibrary {
 public:
  explicit LockedLibrary(const PipelineArguments& arguments)
      : library(arguments.library, context_for(arguments)), runner(runner_for(arguments)), arguments_(arguments) {}

  /// Brings the features up to date, unless --no-run was given.
  void finish(Result result, bool json) {
    pipeline::UpdateOptions options{
        static_cast<pipeline::Allocation>(std::ranges::find(pipeline::kAllocationNames, arguments_.allocation) -
                                          pipeline::kAllocationNames.begin()),
        arguments_.retry};
    std::vector<std::string> faults;
    if (pods_) {
      options.remote = pods_.get();
      options.workers = arguments_.replicas;
    }
    if (!arguments_.no_run) faults = update_features(library, runner, options, result);
    if (pods_) result.json["replicas"] = pods_->most_replicas();
    print(std::move(result), json);
    if (!faults.empty()) throw Error("{}", join(faults, "; "));
  }

  library::Library library;
  pipeline::Registry registry{library};
  pipeline::Runner runner;

 private:
  const PipelineArguments& arguments_;
  FileLock lock_ = registry.lock();
  std::unique_ptr<cluster::WorkerPods> pods_ = worker_pods_for(arguments_);
};

/// The first that can be planned, since one may use another that is named after it.
pipeline::Source take_ready(std::vector<pipeline::Source>& sources, const pipeline::SourcesByName& available) {
  pipeline::PipelineCompiler compiler(available);
  const auto ready = std::ranges::find_if(
      sources, [&](const pipeline::Source& source) { return compiler.try_compile(source).has_value(); });
  const auto taken = ready == sources.end() ? sources.begin() : ready;
  pipeline::Source source = std::move(*taken);
  sources.erase(taken);
  return source;
}

std::string summary_of_publication(const pipeline::Publication& publication) {
  const pipeline::Version& version = publication.version;
  if (!publication.fresh)
    return std::format("{} is the same as version {}, which stays\n", version.source.name, version.number);
  std::string text = std::format("Published {}, version {}", version.source.name, version.number);
  if (version.profile.value("files", 0) > 0)
    text += std::format(": about {} of one core for each file",
                        cost_text(Seconds(version.profile.value("seconds_per_file", 0.0))));
  for (const output::Json& pair : version.profile.value("sharing", output::Json::array())) {
    if (!pair.value("can_share", true)) text += std::format("; {} take turns", join(pair.at("steps"), " and "));
  }
  return text + "\n";
}

}  // namespace

void publish_pipelines(const PipelineArguments& arguments, bool json) {
  using State = pipeline::Version::State;
  LockedLibrary locked(arguments);
  for (const std::string& name : arguments.pipelines) {
    if (arguments.trial) version_in(locked.registry, name, State::kTrial);
  }
  Result result{{{"published", output::Json::array()}}};
  std::vector<pipeline::Source> left =
      sources_in(arguments, locked.registry.sources(arguments.trial ? State::kTrial : State::kPublished));
  while (!left.empty()) try {
      const pipeline::Source source = take_ready(left, locked.registry.sources());
      const pipeline::Publication publication = publish(locked.library, locked.runner, source);
      result.json["published"].push_back({{"name", source.name},
                                          {"version", publication.version.number},
                                          {"changed", publication.fresh},
                                          {"profile", publication.version.profile}});
      result.summary += summary_of_publication(publication);
      const bool has_files = !source.place.folder.empty() || !source.overrides.empty();
      if (!publication.fresh && has_files && source.place.root == publication.version.source.place.root)
        result.warnings.push_back(frozen_warning(source.name));
    } catch (const Error&) {
      if (!result.summary.empty()) print(std::move(result), json);  // those before it stay published
      throw;
    }
  locked.finish(std::move(result), json);
}

void roll_back_pipeline(const PipelineArguments& arguments, bool json) {
  LockedLibrary locked(arguments);
  const pipeline::Version version = pipeline::roll_back(locked.library, arguments.name, arguments.version);
  locked.finish({{{"name", version.source.name}, {"version", version.number}},
                 std::format("{} is at version {} again\n", version.source.name, version.number)},
                json);
}

void remove_pipeline(const PipelineArguments& arguments, bool json) {
  LockedLibrary locked(arguments);
  const std::string name = lower(arguments.name);
  pipeline::withdraw(locked.library, name);
  print({{{"removed", name}}, std::format("Removed {} and its features\n", name)}, json);
}

void work_for_pipeline(const PipelineArguments& arguments, bool json) {
  Context context = context_for(arguments);
  context.threads = 1;
  pipeline::Runner runner(context);
  const auto run = [&](const std::string& task) { return pipeline::run_task(task, runner); };
  const int tasks = cluster::run_task_worker(net::Address::parse(arguments.address), fleet_key(), arguments.step, run,
                                             context, log_line);
  print({{{"tasks", tasks}}, std::format("Ran its step on {}\n", count_text(tasks, "file"))}, json);
}

void run_pipelines(const PipelineArguments& arguments, bool json) {
  LockedLibrary locked(arguments);
  if (locked.registry.versions().empty())
    throw Error("{}: has no pipelines; see 'saccade pipeline list' and 'saccade pipeline publish'", arguments.library);
  locked.finish({}, json);
}

}  // namespace saccade::cli
