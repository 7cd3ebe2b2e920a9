#include "saccade/library.h"

#include "saccade/base/error.h"
#include "saccade/base/thread_budget.h"
#include "saccade/inference/pull.h"
#include "saccade/library/add.h"
#include "saccade/library/search.h"

namespace saccade {
namespace {

library::Means every_core() {
  return {.threads = usable_cores(),
          .install = [](const inference::Model& model) { inference::pull_if_missing(model); }};
}

}  // namespace

Additions add_to_library(const Path& folder, const std::vector<Path>& paths) {
  for (const Path& path : paths) {
    if (!exists(path)) throw Error("{}: no such file or folder", path.string());
  }
  library::Library::create(folder, "");
  library::Library opened(folder, every_core());
  const library::AddReport report = library::add(opened, paths);
  return {report.added, report.duplicates, report.failed, report.warnings};
}

Matches search_library(const Path& folder, const std::string& query) {
  if (query.empty()) throw UsageError("the query is empty; name a video or picture");
  library::Library opened(folder, every_core());
  const library::Findings findings = library::search(opened, query, {});
  Matches found{.warnings = findings.warnings};
  for (const library::Match& match : findings.matches) {
    const match::Segment& segment = match.comparison.longest();
    found.matches.push_back({match.entry.location.path, match.score, segment.candidate.start, segment.candidate.end,
                             segment.query.start, segment.query.end});
  }
  return found;
}

}  // namespace saccade
