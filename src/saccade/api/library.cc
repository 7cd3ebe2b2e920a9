#include "saccade/library.h"

#include "saccade/base/error.h"
#include "saccade/base/thread_budget.h"
#include "saccade/library/add.h"
#include "saccade/library/search.h"

namespace saccade {

Additions add_to_library(const Path& folder, const std::vector<Path>& paths) {
  for (const Path& path : paths) {
    if (!exists(path)) throw Error("{}: no such file or folder", path.string());
  }
  library::Library::create(folder, "");
  library::Library opened(folder, {.threads = usable_cores()});
  const library::AddReport report = library::add(opened, paths);
  return {report.added, report.duplicates, report.failed, report.warnings};
}

Matches search_library(const Path& folder, const std::string& query) {
  if (query.empty()) throw UsageError("the query is empty; name a video or picture");
  library::Library opened(folder, {.threads = usable_cores()});
  const library::SearchResults results = library::search(opened, query, {});
  Matches found{.warnings = results.warnings};
  for (const library::Match& match : results.matches) {
    const match::Segment& segment = match.comparison.longest();
    found.matches.push_back({match.entry.location.path, match.score, segment.candidate.start, segment.candidate.end,
                             segment.query.start, segment.query.end});
  }
  return found;
}

}  // namespace saccade
