#pragma once

#include "saccade/library/pipeline/registry.h"
#include "saccade/library/pipeline/runner.h"

// Changes to a library's pipelines. The caller holds the registry's lock, and update() then makes the features.
// A change that would break another published pipeline is refused.
namespace saccade::pipeline {

struct Publication {
  Version version;
  bool fresh = false;  ///< Else it gives just what the published version does, which stays.
};
/// Profiles it, keeps copies of its files, and ends any trial of that name.
Publication publish(library::Library& library, Runner& runner, const Source& source);

/// From now on it also runs on `share` of what is added. It replaces any trial of that name.
Version begin_trial(library::Library& library, const Source& source, double share);

/// Publishes again the version before the published one, or the one with that number.
Version roll_back(library::Library& library, const std::string& name, std::optional<int> number);

/// With all its versions and features, and the results that no other pipeline has a use for.
void withdraw(library::Library& library, const std::string& name);

/// Throws, with the names that there are, if the library has none such.
Version version_in(Registry& registry, const std::string& name, Version::State state);

}  // namespace saccade::pipeline
