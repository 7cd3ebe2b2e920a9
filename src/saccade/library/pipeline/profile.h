#pragma once

#include "saccade/library/pipeline/registry.h"
#include "saccade/library/pipeline/runner.h"

namespace saccade::pipeline {

/// Runs the plan's first feature on a few of the library's files, with one worker, and says what each step costs. Then
/// it tries each of its models beside each other model of the plan, unless one of the `known` versions has done that.
/// The steps' results are kept. Throws if a step cannot run, or if it fails on every one of several files.
/// docs/pipelines.md gives the form.
output::Json profile(library::Library& library, Runner& runner, const Plan& plan, std::span<const Version> known);

/// What the versions' profiles say of the plan's steps.
FlowOptions flow_options(const Plan& plan, std::span<const Version> versions);

}  // namespace saccade::pipeline
