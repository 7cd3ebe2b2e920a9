#include "saccade/base/output_guard.h"

#include <fcntl.h>
#include <unistd.h>

#include "saccade/base/error.h"
#include "saccade/base/file_identity.h"
#include "saccade/base/text.h"

namespace saccade {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_input(const Path& output) {
  throw UsageError("{}: is an input, and will not be replaced; give the output another name", output.string());
}

[[noreturn]] void refuse_to_replace(const Output& output, std::string_view reason) {
  throw UsageError("{}: {}, so it will not be replaced; move it away, or write the output elsewhere",
                   output.path.string(), reason);
}

void check_outside_library(const Path& output, const Path& library) {
  const Path place = follow_links(output);
  const std::string ending = lower(place.extension().string());
  std::error_code missing;
  for (Path folder = place.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    const bool report = folder == place.parent_path() && (ending == ".csv" || ending == ".json");
    if (!report && equivalent(folder, library, missing)) refuse_input(output);
  }
}

/// SQLite's files beside a database may be empty or absent, and still matter.
bool belongs_to_database(const Path& place) {
  const std::string& name = place.native();
  return std::ranges::any_of(std::array<std::string_view, 3>{"-wal", "-shm", "-journal"}, [&](std::string_view suffix) {
    const Path database = name.ends_with(suffix) ? name.substr(0, name.size() - suffix.size()) : "";
    std::error_code missing;
    return is_regular_file(database, missing) && kind_of_file(database) == FileKind::kDatabase;
  });
}

/// Whether it has the name of the description or cover of a video or picture in its folder.
bool is_sidecar(const Path& place, FileKind kind) {
  if (kind != FileKind::kJson && kind != FileKind::kPicture) return false;
  Path stem = place.stem();
  if (stem.extension() == ".info" || stem.extension() == ".supplemental-metadata") stem = stem.stem();
  std::error_code unreadable;
  return std::ranges::any_of(fs::directory_iterator(place.parent_path(), unreadable), [&](const Path& other) {
    if ((other.stem() != stem && other.filename() != stem) || !is_regular_file(other, unreadable)) return false;
    const FileKind held = kind_of_file(other);
    return held == FileKind::kVideo || held == FileKind::kData || (held == FileKind::kPicture && held != kind);
  });
}

/// Plain text says too little of itself: a list of tracks looks much like notes or a program.
bool ending_suits(const Path& place, FileKind kind) {
  const std::string ending = lower(place.extension().string());
  const auto is_any = [&](std::initializer_list<std::string_view> endings) {
    return ending.empty() || std::ranges::find(endings, ending) != endings.end();
  };
  if (kind == FileKind::kMarkup) return is_any({".html", ".htm"});
  if (is_json(kind)) return is_any({".json", ".jsonl", ".ndjson", ".otio"});
  return kind == FileKind::kText && is_any({".csv", ".tsv", ".txt", ".mot", ".out", ".edl", ".vtt", ".ffmeta"});
}

void check_contents(const Output& output) {
  using enum FileKind;
  const Path place = follow_links(output.path);
  if (is_read_only(place)) refuse_to_replace(output, "is read-only");
  if (fs::is_empty(place)) return;
  const FileKind held = kind_of_file(place);
  const bool suits = ending_suits(place, output.kind);
  const bool vague = (held == kText || (held == kJson && is_json(output.kind))) && suits;
  if (held != output.kind && !vague)
    refuse_to_replace(output, std::format("holds {}, not {}", kind_text(held), kind_text(output.kind)));

  std::string_view doubt;
  if (output.naming == Output::Naming::kSaccade) {
    doubt = "was not written by Saccade, or has changed since";
  } else if (output.naming == Output::Naming::kWildcard) {
    doubt = "looks like an input that a wildcard put in the output's place";
  } else if (!suits && (held == kText || held == kJson || held == kMarkup)) {
    doubt = "is another kind of file, by its ending";
  } else if (is_sidecar(place, held)) {
    doubt = "is the sidecar of a video or picture beside it";
  }
  if (!doubt.empty() && !is_own(place)) refuse_to_replace(output, doubt);
}

void check_place(const Output& output) {
  const std::string name = output.path.string();
  std::error_code missing;
  const fs::file_status status = fs::status(output.path, missing);
  const Path place = follow_links(output.path);
  if (is_directory(status)) throw UsageError("{}: is a folder; name a file to write", name);
  if (is_block_file(status)) throw UsageError("{}: is a disk; name a file to write", name);
  if (belongs_to_database(place)) refuse_to_replace(output, "is part of a database");
  if (output.naming == Output::Naming::kSaccade) {
    if (is_symlink(output.path, missing)) refuse_to_replace(output, "is a link that you did not name");
    if (is_other(status)) refuse_to_replace(output, "is a pipe or device that you did not name");
  }
  if (const std::optional<int> descriptor = own_descriptor(output.path)) {
    // One that closes on exec was opened by this program, for something else.
    if (::fcntl(*descriptor, F_GETFD) != 0 || (::fcntl(*descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY)
      throw UsageError("{}: is not open for writing", name);
    return;
  }
  if (is_other(status) || is_descriptor(place)) return;  // it is added to, so nothing is lost
  if (exists(status)) check_contents(output);
  const bool made_later = output.naming == Output::Naming::kSaccade && !exists(place.parent_path(), missing);
  if (!made_later && ::faccessat(AT_FDCWD, place.parent_path().c_str(), W_OK, AT_EACCESS) != 0)
    throw Error("{}: cannot write: {}", name, std::generic_category().message(errno));
}

}  // namespace

void OutputGuard::add_input(const Path& path) {
  if (path.empty()) return;
  for (const std::string& key : identity_keys(path)) {
    if (claimed_.contains(key)) refuse_input(claimed_.at(key));
    inputs_.insert(key);
  }
}

void OutputGuard::add_library(const Path& folder) {
  for (const auto& [key, output] : claimed_) check_outside_library(output, folder);
  libraries_.push_back(folder);
}

void OutputGuard::check(const Output& output) const {
  if (output.path.empty()) return;
  for (const std::string& key : identity_keys(output.path)) {
    if (inputs_.contains(key)) refuse_input(output.path);
  }
  for (const Path& library : libraries_) check_outside_library(output.path, library);
  check_place(output);
}

void OutputGuard::claim(const Output& output) {
  if (output.path.empty()) return;
  const std::vector<std::string> keys = identity_keys(output.path);
  if (std::ranges::any_of(keys, [&](const std::string& key) { return claimed_.contains(key); })) {
    throw UsageError("{}: is named for two outputs; give each its own name, with {{name}} for each video's",
                     output.path.string());
  }
  check(output);
  // Any number of outputs can go to /dev/null or a terminal.
  if (std::error_code missing; is_character_file(output.path, missing)) return;
  for (const std::string& key : keys) claimed_.emplace(key, output.path);
}

}  // namespace saccade
