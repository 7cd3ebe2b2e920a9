#pragma once

#include "saccade/library/locations.h"
#include "saccade/media/inventory.h"

// Recommends which of a group's files to keep. What may be moved is for review.h to say.
namespace saccade::library {

/// What a review has learnt of a file.
struct KeeperEvidence {
  size_t preference = 0;       ///< See FolderRules.
  bool held_in_place = false;  ///< By protection, a link or a companion.
  bool enlarged = false;       ///< It has less detail than a smaller file of its group.
  bool derived = false;        ///< It was coded from another of its group, or has a watermark that one lacks.
  int pages = 1;
  int side_tracks = 0;
  int camera_tags = 0;  ///< How many of date, place and camera it states.
  int64_t items = 0;    ///< Its tracks, tags, blocks of metadata and attributes.

  void take_from(const media::Inventory& inventory);
};

struct KeeperCandidate {
  const Entry* entry = nullptr;
  KeeperEvidence evidence;
};

/// Puts the file to keep first and the others in order of merit, and gives the reason for the first.
std::string choose_keeper(std::vector<KeeperCandidate>& files);

}  // namespace saccade::library
