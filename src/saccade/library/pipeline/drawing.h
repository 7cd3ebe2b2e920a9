#pragma once

#include "saccade/library/pipeline/plan.h"
#include "saccade/output/json.h"

namespace saccade::pipeline {

/// For a terminal: a line for each step, joined to its inputs.
std::string drawing_of(const Plan& plan);

/// In Graphviz's language.
std::string dot_of(const Plan& plan);

output::Json json_of(const Plan& plan);

}  // namespace saccade::pipeline
