#include "saccade/server/served_library.h"

#include "saccade/server/guard.h"

namespace saccade::server {

library::Library open_library(const Path& folder, const StopFlag& stop) try {
  return library::Library(folder, {.threads = 1, .stop = &stop});
} catch (const std::exception& error) {
  throw HttpError(503, error.what());
}

std::string library_problem(const Path& folder) try {
  const library::Library opened(folder);
  return "";
} catch (const std::exception& error) {
  return error.what();
}

library::Location file_numbered(library::Library& library, int64_t id) {
  std::optional<library::Location> location = library::location_numbered(library.database(), id);
  if (!location) throw HttpError(404, std::format("the library has no file with the id {}", id));
  return std::move(*location);
}

}  // namespace saccade::server
