#include "saccade/library.h"

#include "saccade/api/controlled_work.h"
#include "saccade/api/conversions.h"
#include "saccade/base/text.h"
#include "saccade/library/add.h"
#include "saccade/library/results.h"
#include "saccade/library/review.h"

namespace saccade {
namespace {

library::SearchOptions search_options(const Library::SearchSettings& settings) {
  const auto& modes = library::kModeNames;
  const auto* const mode = std::ranges::find(modes, settings.mode);
  if (mode == modes.end())
    throw UsageError("the mode {} is none of {}", quote(settings.mode), join({modes.begin(), modes.end()}, ", "));
  if (settings.limit < 1) throw UsageError("the limit, {}, must be at least 1", settings.limit);
  return {.mode = static_cast<library::Mode>(mode - modes.begin()),
          .tags = {settings.tags.begin(), settings.tags.end()},
          .limit = static_cast<size_t>(settings.limit),
          .text = settings.text};
}

}  // namespace

Library::Added Library::add(const std::vector<Path>& paths, const AddSettings& settings, const Control& control) const {
  return ControlledWork::run(control, [&](const Context& context) {
    for (const Path& path : paths) {
      if (!exists(path)) throw Error("{}: no such file or folder", path.string());
    }
    library::Library::create(folder_, "", context);
    library::Library opened(folder_, context);
    const library::AddReport report = library::add(
        opened, paths,
        {.tags = {settings.tags.begin(), settings.tags.end()}, .faces = settings.faces, .subjects = settings.subjects});
    return Added{
        {report.added, report.duplicates, report.failed, report.warnings}, report.unchanged, context.stopped()};
  });
}

Library::Found Library::search(const std::string& query, const SearchSettings& settings, const Control& control) const {
  return ControlledWork::run(control, [&](const Context& context) {
    if (query.empty() && settings.text.empty() && settings.tags.empty())
      throw UsageError("the query is empty; name a video or picture");
    const library::SearchOptions options = search_options(settings);
    library::Library opened(folder_, context);
    const library::SearchResults results = library::search(opened, query, options);
    throw_if_stopped(context);
    Found found{{.warnings = results.warnings}, api::json_text(library::json_of(results), results.warnings)};
    for (const library::Match& match : results.matches) {
      const match::Segment& segment = match.comparison.longest();
      found.matches.push_back({match.entry.location.path, match.score, segment.candidate.start, segment.candidate.end,
                               segment.query.start, segment.query.end});
    }
    return found;
  });
}

Library::Duplicates Library::duplicates(const Control& control) const {
  return ControlledWork::run(control, [&](const Context& context) {
    library::Library opened(folder_, context);
    library::Duplicates own = library::find_duplicates(opened);
    if (!own.groups.empty()) library::review_all(opened, own, library::linked_files(opened));
    throw_if_stopped(context);
    Duplicates found{.warnings = own.warnings, .json = api::json_text(library::json_of(own), own.warnings)};
    for (const library::DuplicateGroup& group : own.groups) {
      std::vector<Duplicates::File>& files = found.groups.emplace_back();
      for (const library::Entry& file : group.files) {
        const auto action = static_cast<size_t>(group.verdicts.at(files.size()).action);
        files.push_back({file.location.path, library::Verdict::kActionNames.at(action), file.location.facts.bytes});
      }
    }
    return found;
  });
}

Additions add_to_library(const Path& folder, const std::vector<Path>& paths) { return Library(folder).add(paths, {}); }

Matches search_library(const Path& folder, const std::string& query) { return Library(folder).search(query, {}); }

}  // namespace saccade
