#include "saccade/library/file_walker.h"

#include <format>

#include "saccade/library/files.h"
#include "saccade/library/library.h"
#include "saccade/media/endings.h"

namespace saccade::library {
namespace {

bool is_passed_over(const std::string& name) {
  return name.starts_with('.') || name == "@eaDir" || name == "#recycle" || name == "#snapshot" ||
         name == "$RECYCLE.BIN" || name == "System Volume Information" || name == "lost+found";
}

}  // namespace

std::vector<Path> FileWalker::files_in(const Path& path) {
  std::vector<Path> files;
  if (!seen_.insert(path).second) return files;
  if (std::error_code unknown; !is_directory(path, unknown)) return {path};
  enter(path, files);
  return files;
}

void FileWalker::enter(const Path& folder, std::vector<Path>& files) {
  std::error_code failure;
  std::set<std::filesystem::directory_entry> entries;
  for (std::filesystem::directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    const Path name = entry->path().filename();
    const bool of_a_library = name == Library::kPipelineFolder && facts_of(folder / Library::kDatabaseName);
    if (!is_passed_over(name) && !of_a_library) entries.insert(*entry);
  }
  if (failure) warnings.push_back(std::format("{}: {}", folder.string(), failure.message()));
  for (const std::filesystem::directory_entry& entry : entries) {
    if (stop_ != nullptr && stop_->requested()) return;
    const bool is_folder = entry.is_directory(failure);
    if (!is_folder && !media::looks_like_video(entry) && !media::looks_like_picture(entry)) continue;
    const Path path = entry.is_symlink(failure) ? resolved(entry) : entry.path();
    if (path != entry.path()) linked.insert(path);
    // A link back up would lead to all that lies beside the folder.
    if (lies_in(folder, path) || !seen_.insert(path).second) continue;
    if (is_folder) {
      enter(path, files);
    } else {
      files.push_back(path);
    }
  }
}

}  // namespace saccade::library
