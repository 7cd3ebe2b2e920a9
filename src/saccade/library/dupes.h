#pragma once

#include "saccade/library/library.h"
#include "saccade/library/locations.h"

namespace saccade::library {

/// What a review says of one file of a group.
struct Verdict {
  enum class Action { kKeep, kSpare, kReview };
  static constexpr std::array kActionNames{"keep", "spare", "review"};

  Action action = Action::kReview;
  std::optional<Location> holder;        ///< Of a spare: the file that stays and has all that it has.
  Path same_bytes_as;                    ///< An earlier file of the group, if any has the same bytes.
  std::vector<std::string> obstacles;    ///< Why it must stay, whatever a person decides.
  std::vector<std::string> differences;  ///< From the group's first file, for a person to judge.

  /// The obstacles and differences, in one line.
  [[nodiscard]] std::string reasons() const;
};

/// Files that each show nine tenths of the others.
struct DuplicateGroup {
  std::vector<Entry> files;       ///< The one to keep comes first.
  std::string reason;             ///< For keeping that one.
  int64_t spare_bytes = 0;        ///< What removing all the others would free. Hard links free nothing.
  std::vector<Verdict> verdicts;  ///< For each file, once the group has been reviewed.

  /// What removing only its spares would free.
  [[nodiscard]] int64_t safe_bytes() const;
  /// Reviewed, and all its files have the same bytes.
  [[nodiscard]] bool identical() const;
};

/// What removing all but the first would free.
int64_t spare_bytes_of(const std::vector<Entry>& files);

/// One file shows most of another, and more besides; or they share only a part.
struct Containment {
  Entry whole, part;
  TimeSpan span;     ///< In the whole.
  double cover = 0;  ///< The share of the part that the whole shows.
};

struct Duplicates {
  std::vector<DuplicateGroup> groups;  ///< The most spare bytes first.
  std::vector<Containment> contains;   ///< One for each two groups, or files in no group, that share footage.
  std::vector<std::string> warnings;

  [[nodiscard]] int64_t spare_bytes() const;
  [[nodiscard]] int64_t safe_bytes() const;
};

/// By the library's tables alone, so not yet reviewed. Only files that are there, unchanged and not moved aside take
/// part.
Duplicates find_duplicates(Library& library);
/// The same, but only among the resources that duplicate edges join to this one.
Duplicates find_duplicates(Library& library, int64_t resource);

}  // namespace saccade::library
