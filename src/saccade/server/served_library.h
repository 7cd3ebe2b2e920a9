#pragma once

#include "saccade/library/library.h"
#include "saccade/library/locations.h"

namespace saccade::server {

/// Opens the library for one request, with one thread. So requests share nothing, each sees what has been added
/// since, and an idle library takes no memory from the cameras. Throws HttpError. `stop` must outlive the result.
library::Library open_library(const Path& folder, const StopFlag& stop);

/// Why the library cannot be opened. Usually empty.
std::string library_problem(const Path& folder);

/// Throws HttpError if there is none.
library::Location file_numbered(library::Library& library, int64_t id);

}  // namespace saccade::server
