#pragma once

#include "saccade/library/library.h"
#include "saccade/library/pipeline/runner.h"

namespace saccade::pipeline {

/// How like the query each of the library's files is, by a published pipeline that gives vectors.
std::map<int64_t, double> likeness_by(library::Library& library, Runner& runner, const std::string& name,
                                      const Path& query);

}  // namespace saccade::pipeline
