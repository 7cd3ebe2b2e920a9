#pragma once

#include <set>
#include <string>
#include <vector>

#include "saccade/base/files.h"
#include "saccade/base/stop.h"

// What a file holds, in a form in which two files can be compared exactly.
namespace saccade::media {

/// A track, a tag, or a block of metadata.
struct InventoryItem {
  std::string label;  ///< For users, such as "place" or "sound track (fra)". Items may share one.
  std::string value;  ///< Equal in two files only if both have the same thing.
  auto operator<=>(const InventoryItem&) const = default;
};

/// Labels of what cameras write and copies tend to lose.
inline constexpr const char *kDateTaken = "date taken", *kPlace = "place", *kCamera = "camera";

struct Inventory {
  enum class Kind {
    kPicture,  ///< JPEG, PNG or WebP.
    kTracks,   ///< MP4, QuickTime or Matroska.
    kOther,    ///< Any other format, which may hold more than `items` lists.
  };
  Kind kind = Kind::kOther;
  std::set<InventoryItem> items;  ///< Leaves out the writing program's name and the container's own bookkeeping.
  int pages = 1;                  ///< Of a TIFF.
  int side_tracks = 0;            ///< Of sound and subtitles.
  std::string first_packet;       ///< A digest of the first coded picture. Where it differs, so do the tracks.
};

/// Reads a video's headers, or all of a picture. Throws if it cannot.
Inventory inventory_of(const Path& file);

/// A digest of a still picture's decoded pixels, for a file of Kind::kPicture. Throws if it cannot be decoded.
std::string pixel_digest(const Path& file);

struct TrackDigest {
  std::string data;  ///< Of its codec's settings and all its packets.
  /// Of the packets that are shown, counted from the first picture.
  Seconds start{}, end{}, mean_time{};

  /// The same data, shown at the same times but for the rounding of containers.
  [[nodiscard]] bool matches(const TrackDigest& other) const;
};

/// Reads a file of Kind::kTracks through without decoding. Throws if some of it cannot be read, and on a stop.
std::vector<TrackDigest> track_digests(const Path& file, const StopFlag* stop = nullptr);

}  // namespace saccade::media
