#pragma once

#include "saccade/library/locations.h"
#include "saccade/media/inventory.h"

// Whether one file has all that another has. Looking alike is no proof of that, and nor are more bytes or pixels.
namespace saccade::library {

/// One file of a group, with what is read from it to compare it. Each part is read when first asked for, and throws
/// if it cannot be.
class ComparedFile {
 public:
  ComparedFile(Entry entry, const StopFlag* stop) : entry_(std::move(entry)), stop_(stop) {}

  [[nodiscard]] const Entry& entry() const { return entry_; }
  [[nodiscard]] const Path& path() const { return entry_.location.path; }

  const media::Inventory& inventory();
  /// What the file system keeps beside its bytes, such as a file manager's tags.
  const std::set<media::InventoryItem>& attributes();

  /// The labels of what `other` has and this lacks, its pictures and sound aside.
  std::set<std::string> lacks_of(ComparedFile& other, bool same_bytes);
  /// Whether this has the very pixels of `other`, or the very packets of each of its tracks.
  bool has_content_of(ComparedFile& other);

 private:
  const std::string& pixel_digest();
  const std::vector<media::TrackDigest>& track_digests();

  Entry entry_;
  const StopFlag* stop_;
  std::optional<media::Inventory> inventory_;
  std::optional<std::set<media::InventoryItem>> attributes_;
  std::optional<std::string> pixel_digest_;
  std::optional<std::vector<media::TrackDigest>> track_digests_;
};

}  // namespace saccade::library
