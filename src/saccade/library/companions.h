#pragma once

#include <map>
#include <set>
#include <vector>

#include "saccade/base/files.h"

namespace saccade::library {

/// Finds the files that a video or picture belongs with: subtitles, sidecars, a raw photo or a Live Photo's video, the
/// other parts of a disc or a sequence, and playlists or projects that name it. It lists each folder once.
class CompanionFinder {
 public:
  /// `copies` are the file's duplicates. Being named alike does not make those its companions.
  std::set<Path> companions_of(const Path& file, const std::set<Path>& copies);

 private:
  struct Listing {
    std::multimap<std::string, Path> by_name;             ///< In lower case.
    std::vector<Path> of_sole_video;                      ///< Such as `movie.nfo`, if the folder has just one video.
    std::vector<std::pair<Path, std::string>> playlists;  ///< With their text.
  };
  const Listing& listing_of(const Path& folder);

  std::map<Path, Listing> listings_;
};

}  // namespace saccade::library
