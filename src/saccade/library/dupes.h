#pragma once

#include "saccade/library/library.h"
#include "saccade/library/locations.h"

namespace saccade::library {

/// Files that each show nine tenths of the others.
struct DuplicateGroup {
  std::vector<Entry> files;  ///< The one to keep comes first.
  std::string reason;        ///< For keeping that one.
  int64_t spare_bytes = 0;   ///< What removing the others would free. Hard links free nothing.
};

/// One file shows most of another, and more besides; or they share only a part.
struct Containment {
  Entry whole, part;
  TimeSpan span;     ///< In the whole.
  double cover = 0;  ///< The share of the part that the whole shows.
};

struct Duplicates {
  std::vector<DuplicateGroup> groups;  ///< The most spare bytes first.
  std::vector<Containment> contains;   ///< Among the files to keep and those in no group.
  std::vector<std::string> warnings;

  [[nodiscard]] int64_t spare_bytes() const;
};

/// Only files that are there, unchanged and not moved aside take part.
Duplicates find_duplicates(Library& library);

/// Puts the file to keep first, and gives the reason for it.
std::string choose_keeper(std::vector<Entry>& files);

}  // namespace saccade::library
