#pragma once

#include <map>
#include <set>

#include "saccade/base/file_kind.h"

namespace saccade {

struct Output {
  /// Who chose the name. What the user did not spell out may replace only what Saccade wrote.
  enum class Naming {
    kUser,
    kSaccade,   ///< A default, or one made from an input's name.
    kWildcard,  ///< The shell, as in `--mot *.txt`, where the first match was meant as an input.
  };

  Path path;
  FileKind kind = FileKind::kText;
  Naming naming = Naming::kUser;
};

/// The one place that decides whether a command may write a file; docs/outputs.md has the rules. It goes by the files
/// that names lead to, and changes none. A refusal is a UsageError. Empty names are ignored.
class OutputGuard {
 public:
  /// Before or after the outputs. It need not exist.
  void add_input(const Path& path);
  /// Everything in a library's folder, but for tables and traces at its top.
  void add_library(const Path& folder);

  /// Throws unless it may be written. For any thread.
  void check(const Output& output) const;
  /// The same, and also throws if another output has claimed this file.
  void claim(const Output& output);

 private:
  std::set<std::string> inputs_;         ///< By identity_keys().
  std::map<std::string, Path> claimed_;  ///< Likewise.
  std::vector<Path> libraries_;
};

}  // namespace saccade
