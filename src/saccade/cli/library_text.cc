#include "saccade/cli/library_text.h"

#include "saccade/base/error.h"
#include "saccade/base/printable.h"
#include "saccade/base/text.h"
#include "saccade/cli/console.h"
#include "saccade/cli/inputs.h"
#include "saccade/cli/outputs.h"
#include "saccade/library/results.h"

namespace saccade::cli {

Context context_for(const LibraryArguments& arguments) {
  static ProgressBar bar;
  output_guard().add_library(arguments.library);
  return bar.context(all_threads_for(arguments.input));
}

library::Tags tags_in(const LibraryArguments& arguments) {
  library::Tags tags;
  for (const std::string& typed : arguments.tags) tags.insert(library::tag_of(typed));
  if (tags.contains("")) throw UsageError("--tag: a tag cannot be empty");
  return tags;
}

std::string printable(std::string_view text, size_t longest) {
  while (longest < text.size() && (static_cast<unsigned char>(text[longest]) & 0xC0U) == 0x80U) ++longest;
  std::string line(text.substr(0, longest));
  std::ranges::replace_if(line, [](unsigned char byte) { return byte < ' '; }, ' ');
  return longest < text.size() ? line + "..." : line;
}

std::string shown(const Path& path) {
  static const Path kHere = library::resolved(".");
  const bool below = library::lies_in(path, kHere) && kHere.has_relative_path();
  return printable_line((below ? path.lexically_relative(kHere) : path).native());
}

std::string shown(const library::Entry& entry) {
  if (entry.presence == library::Presence::kPresent) return shown(entry.location.path);
  return std::format("{} ({})", shown(entry.location.path),
                     library::kPresenceNames[static_cast<size_t>(entry.presence)]);
}

std::string bytes_text(int64_t bytes) {
  if (bytes < 999'500) return std::format("{:.0f} kB", bytes / 1e3);
  return bytes < 999'950'000 ? std::format("{:.1f} MB", bytes / 1e6) : std::format("{:.1f} GB", bytes / 1e9);
}

std::string span_text(TimeSpan span) {
  const std::string start = clock_text(span.start), end = clock_text(span.end);
  return start == end ? start : start + " to " + end;
}

std::string count_text(int64_t count, std::string_view thing) {
  return std::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

std::string day_text(const library::Entry& entry) { return library::date_text(entry.date()).substr(0, 10); }

}  // namespace saccade::cli
