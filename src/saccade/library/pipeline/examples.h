#pragma once

#include <map>
#include <vector>

#include "saccade/base/files.h"

namespace saccade::pipeline {

/// Files, each with its labels. One with none should give nothing.
using Examples = std::map<Path, std::vector<std::string>>;

/// From a table whose rows are a file and its labels, or from a folder with a folder for each label, in which "none"
/// holds those that have none. Throws unless every file is there.
Examples read_examples(const Path& path);

/// A table's text, with commas, semicolons or tabs between its cells. Files are relative to `folder`.
/// Under a heading of more than two columns, only those named label or tag count.
Examples parse_examples(std::string_view bytes, const Path& folder);

}  // namespace saccade::pipeline
