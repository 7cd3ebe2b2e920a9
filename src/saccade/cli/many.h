#pragma once

#include <functional>
#include <set>

#include "saccade/base/file_kind.h"
#include "saccade/cli/console.h"

// What commands that take several videos share.
namespace saccade::cli {

/// Gives each video outputs of its own.
class OutputNames {
 public:
  explicit OutputNames(const std::vector<std::string>& videos);

  /// Without its ending. Namesakes in different folders get their folder's name in front.
  [[nodiscard]] std::string name_of(const std::string& video) const;
  /// Puts that in place of {name}. Gives whether there was any.
  bool fill(std::string& output, const std::string& video) const;
  /// Fills it, and then does as claim_output().
  void claim(std::string& output, const std::string& video, FileKind kind) const;

 private:
  std::multiset<Path> stems_;
};

/// Runs `work` for each video, `at_once` at a time, and prints one result. One bad video does not stop the others, but
/// ends in an Error that says how many could not be `done`.
void run_many(const std::vector<std::string>& videos, int at_once, const std::function<Result(size_t)>& work,
              const char* doing, const char* done, bool json);

}  // namespace saccade::cli
