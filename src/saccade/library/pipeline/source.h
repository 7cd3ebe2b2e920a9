#pragma once

#include <map>
#include <optional>
#include <vector>

#include "saccade/base/files.h"

namespace saccade::pipeline {

/// Where the paths that a pipeline names lead.
struct Place {
  Path folder;  ///< Relative ones start here.
  Path root;    ///< Once it is published, copies of its files lie below this, under their whole former paths.

  [[nodiscard]] Path original(const std::string& written) const;
  [[nodiscard]] Path actual(const Path& original) const {
    return root.empty() ? original : root / original.relative_path();
  }
};

/// Values for a parameter, from outside the pipeline's text.
struct Override {
  std::vector<std::string> values;
  Place place;
  bool listed = false;  ///< They stood in a YAML list, so a comma is part of a value.
};
/// By "STEP.PARAMETER".
using Overrides = std::map<std::string, Override>;

/// A pipeline as it was written.
struct Source {
  std::string name;
  std::string origin;  ///< For messages.
  std::string yaml;
  Place place;
  Overrides overrides;
};
/// By name.
using SourcesByName = std::map<std::string, Source>;

const SourcesByName& built_in();

/// From a pipeline's file; or from a model's, which makes a pipeline of one step.
Source read_source(const Path& original, const Path& root = {});

/// What a user means by `typed`: a file, or else one of those `available`, a built-in one, or a model by name.
Source find_source(const std::string& typed, const SourcesByName& available);

/// Each is "STEP.PARAMETER=VALUE", and a key that is repeated makes a list. They replace earlier ones.
/// Throws UsageError.
void apply_overrides(Source& source, const std::vector<std::string>& typed);

/// Whether it can name a pipeline or a step.
bool is_name(std::string_view name);
inline constexpr const char* kNameRule = "a name has up to 40 lower-case letters, digits, '-' or '_'";

}  // namespace saccade::pipeline
