#pragma once

#include <string>

#include "saccade/base/files.h"
#include "saccade/counting/sampling/predictor.h"

// docs/training.md gives the format.
namespace saccade::sampling {

std::string predictor_text(const Predictor& predictor);

/// Errors name `origin`.
Predictor parse_predictor(std::string_view text, const std::string& origin);

/// The predictor in `file`, or the built-in one if that is empty. Throws unless it is for this task and, if a grid
/// is given, knows all of it.
Predictor load_predictor(const Path& file, Task task, const std::optional<Grid>& grid = {});

}  // namespace saccade::sampling
