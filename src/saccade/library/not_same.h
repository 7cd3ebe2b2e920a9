#pragma once

#include <set>

#include "saccade/library/library.h"

namespace saccade::library {

/// The pairs of files that a user has marked as not the same. A mark follows the files wherever they move or are
/// copied to, and lapses when one of them changes.
class NotSamePairs {
 public:
  explicit NotSamePairs(store::Database& database);

  /// By their digests.
  [[nodiscard]] bool differ(const std::string& a, const std::string& b) const {
    return pairs_.contains(std::minmax(a, b));
  }

 private:
  std::set<std::pair<std::string, std::string>> pairs_;
};

/// Sets the mark, or takes it away. A file that is not in the library must be readable.
void mark_not_same(Library& library, const Path& a, const Path& b, bool marked = true);

}  // namespace saccade::library
