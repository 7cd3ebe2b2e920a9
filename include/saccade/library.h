#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "saccade/control.h"

// A library is the folder that `saccade add` makes. Any threads and processes of one computer may use it at once.
// These throw std::runtime_error. Without a Control, they use every core.
namespace saccade {

/// Numbers of files. The unchanged are not counted.
struct Additions {
  int added = 0;
  int duplicates = 0;  ///< Of those that were there.
  int failed = 0;      ///< Each has a warning.
  std::vector<std::string> warnings;
};

/// Adds files and folders, and makes the library if need be. Its pipelines are left to `saccade pipeline run`.
Additions add_to_library(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& paths);

struct Matches {
  struct Match {
    std::filesystem::path path;
    double score = 0;  ///< From 0 to 1.
    /// The longest span that the two share: in this file, and in the query.
    std::chrono::duration<double> start{}, end{}, query_start{}, query_end{};
  };
  std::vector<Match> matches;  ///< Up to 20, the best first. Empty if none is good.
  std::vector<std::string> warnings;
};

/// Finds the files that share footage with a video or picture.
Matches search_library(const std::filesystem::path& folder, const std::string& query);

/// The same with options, progress and cancellation. Each call opens the folder anew, so any thread may make one.
class Library {
 public:
  struct AddSettings {
    std::vector<std::string> tags;         ///< For every file that is named, new or not.
    bool faces = false, subjects = false;  ///< For searching by people, and in words. Each downloads a model.
  };
  struct Added : Additions {
    int unchanged = 0;
    bool cancelled = false;  ///< What was added stays, and the next add() does the rest.
  };
  struct SearchSettings {
    std::string mode = "copy";      ///< Or "duplicate", "similar", "people", "360" or "sound".
    std::string text;               ///< A match must show this, or its features must have all these words.
    std::vector<std::string> tags;  ///< A match must have them all.
    int limit = 20;
  };
  struct Found : Matches {
    std::string json;  ///< As `saccade search` prints it.
  };
  struct Duplicates {
    struct File {
      std::filesystem::path path;
      std::string action;  ///< "keep"; "spare", if a kept file provably has all that it has; or else "review".
      std::int64_t bytes = 0;
    };
    std::vector<std::vector<File>> groups;  ///< The best file of each comes first.
    std::vector<std::string> warnings;
    std::string json;  ///< As `saccade dupes` prints it.
  };

  explicit Library(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// As add_to_library().
  Added add(const std::vector<std::filesystem::path>& paths, const AddSettings& settings,
            const Control& control = {}) const;
  /// `query` may be empty if there are words or tags.
  [[nodiscard]] Found search(const std::string& query, const SearchSettings& settings,
                             const Control& control = {}) const;
  /// Moves nothing.
  [[nodiscard]] Duplicates duplicates(const Control& control = {}) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace saccade
