#pragma once

#include <future>

#include "saccade/library/library.h"

namespace saccade::library {

/// Merges the indexes' logs into their bases, on a thread and a connection of its own. A merge that fails loses
/// nothing, so that is only a warning. The library must outlive it.
class IndexMerger {
 public:
  explicit IndexMerger(Library& library) : library_(library) {}

  /// Cheap. Starts a merge if one is due and none is under way.
  void poll();
  /// Returns once none is due, with the warnings.
  std::vector<std::string> finish();

 private:
  bool is_due();

  Library& library_;
  std::future<std::string> merging_;
  std::string failure_;
  int calls_ = 0;
};

/// Merges each index whose log is too long or whose base is lost. `thorough` reads each base whole to find out.
/// Gives what was wrong with those that it rebuilt.
std::vector<std::string> merge_indexes(Library& library, bool thorough = false);

}  // namespace saccade::library
