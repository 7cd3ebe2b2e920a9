#pragma once

#include <span>

#include "saccade/base/output_guard.h"

// Each command states its inputs and claims its outputs here, before it starts work or threads.
namespace saccade::cli {

/// The one for this run of the program.
OutputGuard& output_guard();

/// Notes each word that looks like the first match of a wildcard: the next is a file like it, later in the alphabet.
void note_wildcards(std::span<const char* const> command_line);

void add_inputs(const std::vector<std::string>& paths);

/// Claims a name as it was typed, unless it is empty. Throws UsageError if it is refused.
void claim_output(const std::string& name, FileKind kind, Output::Naming naming = Output::Naming::kUser);

/// Claims `usual` if `typed` is empty. Gives the name.
std::string claim_output_or(const std::string& typed, const char* usual, FileKind kind);

/// "Wrote a, b\n", or nothing if all are empty.
std::string wrote_text(std::vector<std::string> names);

}  // namespace saccade::cli
