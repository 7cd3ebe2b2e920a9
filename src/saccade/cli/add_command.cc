#include "saccade/base/error.h"
#include "saccade/base/printable.h"
#include "saccade/base/text.h"
#include "saccade/cli/console.h"
#include "saccade/cli/library_text.h"
#include "saccade/cli/outputs.h"
#include "saccade/cli/pipeline_work.h"
#include "saccade/library/add.h"
#include "saccade/library/shard.h"

namespace saccade::cli {
namespace {

Result result_of(const library::AddReport& report, const std::string& folder) {
  Result result{.warnings = report.warnings};
  std::vector<std::string> counts;
  for (const auto& [name, count] : {std::pair("added", report.added),
                                    {"duplicates", report.duplicates},
                                    {"failed", report.failed},
                                    {"unchanged", report.unchanged},
                                    {"changed", report.changed},
                                    {"moved", report.moved},
                                    {"vanished", report.vanished},
                                    {"offline", report.offline},
                                    {"pending", report.pending}}) {
    result.json[name] = count;
    if (count > 0 || counts.empty())
      counts.push_back(
          std::format("{} {}", count, count == 1 && name == std::string("duplicates") ? "duplicate" : name));
  }
  result.json["seconds_left"] = report.estimate ? output::Json(output::rounded(*report.estimate)) : nullptr;
  result.summary = std::format("{}: {}\n", folder, join(counts, ", "));
  if (report.pending > 0)
    result.summary += std::format("'saccade add {}' reads the rest{}\n", folder,
                                  report.estimate ? ", in about " + clock_text(*report.estimate) : "");
  if (report.vanished > 0)
    result.summary += std::format("'saccade library remove {} --missing' forgets the vanished\n", folder);
  return result;
}

/// The files are in the library whatever happens here, so faults are only warnings.
void add_features(library::Library& library, const LibraryArguments& arguments, Result& result) {
  const pipeline::Registry registry(library);
  std::optional<FileLock> lock;
  try {
    lock.emplace(registry.lock());
  } catch (const Error& error) {
    result.warnings.push_back(
        std::format("{}; 'saccade pipeline run' makes the new files' features later", error.what()));
    return;
  }
  pipeline::Runner runner = runner_for(arguments);
  for (std::string& fault : update_features(library, runner, {}, result)) result.warnings.push_back(std::move(fault));
}

}  // namespace

void add_to_library(const LibraryArguments& arguments, bool json) {
  using enum library::AddOptions::QuickPass;
  const std::vector<Path> paths(arguments.paths.begin(), arguments.paths.end());
  const Context context = context_for(arguments);
  library::AddOptions options{.tags = tags_in(arguments),
                              .panorama = arguments.panorama,
                              .faces = arguments.faces,
                              .subjects = arguments.subjects,
                              .face_model = arguments.face_model,
                              .quick_pass = arguments.passes == "auto"   ? kIfLarge
                                            : arguments.passes == "both" ? kAlways
                                                                         : kOnly};
  const auto shard = arguments.shard.empty() ? std::nullopt : std::optional(library::Shard::parse(arguments.shard));
  add_inputs(arguments.paths);
  if (std::ranges::count(paths, Path()) > 0) throw UsageError("a PATH is empty");
  // A mistyped path should not leave a library behind.
  if (std::ranges::any_of(paths, [](const Path& path) { return library::facts_of(path).has_value(); }) ||
      (paths.empty() && !arguments.descriptor.empty())) {
    library::Library::create(arguments.library, arguments.descriptor, context);
  } else if (!paths.empty() && !library::facts_of(arguments.library)) {
    throw Error("{}: no such file or folder", paths.front().string());
  } else if (paths.empty() && !library::facts_of(Path(arguments.library) / library::Library::kDatabaseName)) {
    throw Error("{}: is not a library; to make one, name its folder first, and then what to add", arguments.library);
  }
  library::Library library(arguments.library, context);
  if (shard) shard->assign_to(library);

  if (options.quick_pass != kOnly) {
    options.skimmed = [](Seconds left) {
      say(std::format("The library can be searched now. Reading it in full takes about {} more.", clock_text(left)));
    };
  }
  const library::AddReport report = library::add(library, paths, options);

  Result result = result_of(report, printable_line(arguments.library));
  if (options.quick_pass != kOnly && !context.stopped() && !pipeline::Registry(library).versions().empty())
    add_features(library, arguments, result);
  const int seen = report.added + report.duplicates + report.unchanged + report.moved + report.pending +
                   report.vanished + report.offline;
  if (seen + report.failed == 0 && !context.stopped()) result.warnings.emplace_back("no videos or pictures were found");
  print(std::move(result), json);
  if (!report.unknown.empty()) throw Error("{}: no such file or folder", shown(report.unknown.front()));
  if (seen == 0 && report.failed > 0) throw Error("nothing could be added");
}

}  // namespace saccade::cli
