#pragma once

#include "saccade/library/library.h"
#include "saccade/library/locations.h"

namespace saccade::library {

/// A moment at which two files differ, in the time of each.
struct Moment {
  Seconds time{}, kept_time{};
  std::string what;
};

/// How a file stands to the one that is kept, as far as looking and listening tell.
struct Relation {
  bool version = false;  ///< It has another language, commentary or subtitles, so it is no duplicate.
  /// How it seems to have been made from the kept file: "shrunk", "enlarged", "re-encoded", "watermarked", "mirrored".
  std::vector<std::string> derived;
  bool lesser = false;  ///< It is derived, and nothing was found in it that the kept file lacks.
  Seconds lead{};       ///< By how much the kept file's times are ahead.
  std::vector<Moment> moments;
};

/// What a review says of one file of a group.
struct Verdict {
  enum class Action { kKeep, kSpare, kReview };
  static constexpr std::array kActionNames{"keep", "spare", "review"};

  Action action = Action::kReview;
  std::optional<Location> holder;        ///< Of a spare: the file that stays and has all that it has.
  Path same_bytes_as;                    ///< An earlier file of the group, if any has the same bytes.
  std::vector<std::string> obstacles;    ///< Why it must stay, whatever a person decides.
  std::vector<std::string> differences;  ///< From the group's first file, for a person to judge.
  Relation relation;
  /// Of a spare: the files that belong with it and move with it, each with its equal beside the holder.
  std::vector<std::pair<Path, Path>> along;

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

/// A file with the pictures of another, but another language, commentary or subtitles.
struct Version {
  Entry file, of;
  std::vector<std::string> differences;
};

struct Duplicates {
  std::vector<DuplicateGroup> groups;  ///< The most spare bytes first.
  std::vector<Containment> contains;   ///< One for each two groups, or files in no group, that share footage.
  std::vector<std::string> warnings;
  std::vector<Version> versions;  ///< Once the groups have been reviewed.
  /// Alike photos that were taken within seconds, in that order. They are no duplicates, and not among `contains`.
  std::vector<std::vector<Entry>> bursts;

  [[nodiscard]] int64_t spare_bytes() const;
  [[nodiscard]] int64_t safe_bytes() const;
};

/// By the library's tables alone, so not yet reviewed. Only files that are there, unchanged and not moved aside take
/// part.
Duplicates find_duplicates(Library& library);
/// The same, but only among the resources that duplicate edges join to this one.
Duplicates find_duplicates(Library& library, int64_t resource);

}  // namespace saccade::library
