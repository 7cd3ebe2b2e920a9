#pragma once

#include "saccade/cli/library_commands.h"
#include "saccade/library/library.h"
#include "saccade/library/locations.h"

// What the library's commands share.
namespace saccade::cli {

/// Shows progress, and is stopped by Ctrl-C. Also keeps outputs away from the library's files.
Context context_for(const LibraryArguments& arguments);
/// Throws UsageError for an empty one.
library::Tags tags_in(const LibraryArguments& arguments);

/// On one line, without control characters, and cut after about `longest` bytes.
std::string printable(std::string_view text, size_t longest = std::string::npos);

/// From the working folder, if it lies below that.
std::string shown(const Path& path);
/// The same, with its state unless it is present.
std::string shown(const library::Entry& entry);

/// "12.3 MB"
std::string bytes_text(int64_t bytes);
/// "1:02 to 1:08"
std::string span_text(TimeSpan span);
/// "1 file", "2 files"
std::string count_text(int64_t count, std::string_view thing);
/// "2026-05-12"
std::string day_text(const library::Entry& entry);

}  // namespace saccade::cli
