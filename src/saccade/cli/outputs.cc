#include "saccade/cli/outputs.h"

#include "saccade/base/error.h"
#include "saccade/base/printable.h"
#include "saccade/base/text.h"
#include "saccade/media/endings.h"

namespace saccade::cli {
namespace {

std::set<std::string> wildcard_matches;

}  // namespace

OutputGuard& output_guard() {
  static OutputGuard guard;
  return guard;
}

void note_wildcards(std::span<const char* const> command_line) {
  for (size_t i = 2; i < command_line.size(); ++i) {
    if (command_line[i - 2][0] != '-') continue;
    const Path first = command_line[i - 1], next = command_line[i];
    const bool alike = lower(first.extension().string()) == lower(next.extension().string()) &&
                       (first.parent_path() == next.parent_path() || first.filename() == next.filename());
    const bool in_order = first.native() < next.native() || lower(first.native()) < lower(next.native());
    if (std::error_code missing; alike && in_order && is_regular_file(next, missing)) wildcard_matches.insert(first);
  }
}

void add_inputs(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) output_guard().add_input(path);
}

void claim_output(const std::string& name, FileKind kind, Output::Naming naming) {
  output_guard().claim({name, kind, wildcard_matches.contains(name) ? Output::Naming::kWildcard : naming});
  const bool text = kind == FileKind::kText || kind == FileKind::kMarkup || is_json(kind);
  if (text && (media::looks_like_video(name) || media::looks_like_picture(name)))
    throw UsageError("{}: is named as a video or picture, but would be given text; give it another ending", name);
}

std::string claim_output_or(const std::string& typed, const char* usual, FileKind kind) {
  std::string name = typed.empty() ? usual : typed;
  claim_output(name, kind, typed.empty() ? Output::Naming::kSaccade : Output::Naming::kUser);
  return name;
}

std::string wrote_text(std::vector<std::string> names) {
  std::erase(names, "");
  return names.empty() ? "" : "Wrote " + printable_line(join(names, ", ")) + "\n";
}

}  // namespace saccade::cli
