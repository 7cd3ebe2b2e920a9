#pragma once

#include "saccade/cli/console.h"
#include "saccade/cli/pipeline_commands.h"
#include "saccade/library/pipeline/update.h"

// What the commands that use pipelines share.
namespace saccade::cli {

/// It shows its progress. Without --threads, its workers follow the cores that the process may use.
pipeline::Runner runner_for(const LibraryArguments& arguments);

/// Makes what the library lacks, and adds the outcome to `result`, in JSON under "pipelines".
/// Gives the faults that kept whole pipelines from running. The caller holds the registry's lock.
std::vector<std::string> update_features(library::Library& library, pipeline::Runner& runner,
                                         const pipeline::UpdateOptions& options, Result& result);

/// The pipelines that were typed, with --set applied. Throws UsageError if that cannot tell which one it is for.
std::vector<pipeline::Source> sources_in(const PipelineArguments& arguments, const pipeline::SourcesByName& available);

/// If the first of the pipelines is really a library, takes it from them and gives its published ones.
pipeline::SourcesByName take_library(PipelineArguments& arguments);

/// For when a published pipeline was named, and nothing about it has changed.
std::string frozen_warning(const std::string& name);

/// "12 ms", "1.5 s" or "2:03"
std::string cost_text(Seconds cost);

}  // namespace saccade::cli
