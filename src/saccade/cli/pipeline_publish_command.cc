#include "saccade/base/text.h"
#include "saccade/cli/library_text.h"
#include "saccade/cli/pipeline_work.h"
#include "saccade/pipeline/publishing.h"

namespace saccade::cli {
namespace {

/// A library whose pipelines no other process may change or run meanwhile.
class LockedLibrary {
 public:
  explicit LockedLibrary(const PipelineArguments& arguments)
      : library(arguments.library, means_for(arguments)), work(arguments), arguments_(arguments) {}

  /// Brings the features up to date, unless --no-run was given.
  void finish(Result result, bool json) {
    const pipeline::UpdateOptions options{
        arguments_.allocation == "fixed" ? engine::Allocation::kFixed : engine::Allocation::kAdaptive,
        arguments_.retry};
    std::vector<std::string> faults;
    if (!arguments_.no_run) faults = work.update(library, options, result);
    work.clear_progress();
    print(std::move(result), json);
    if (!faults.empty()) throw Error("{}", join(faults, "; "));
  }

  library::Library library;
  pipeline::Registry registry{library};
  PipelineWork work;

 private:
  const PipelineArguments& arguments_;
  FileLock lock_ = registry.lock();
};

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
  for (const pipeline::Source& source :
       sources_in(arguments, locked.registry.shelf(arguments.trial ? State::kTrial : State::kPublished)))
    try {
      const pipeline::Publication publication = publish(locked.library, locked.work.runner(), source);
      result.json["published"].push_back({{"name", source.name},
                                          {"version", publication.version.number},
                                          {"changed", publication.fresh},
                                          {"profile", publication.version.profile}});
      result.summary += summary_of_publication(publication);
    } catch (const Error&) {
      locked.work.clear_progress();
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

void run_pipelines(const PipelineArguments& arguments, bool json) {
  LockedLibrary locked(arguments);
  if (locked.registry.versions().empty())
    throw Error("{}: has no pipelines; see 'saccade pipeline list' and 'saccade pipeline publish'", arguments.library);
  locked.finish({}, json);
}

}  // namespace saccade::cli
