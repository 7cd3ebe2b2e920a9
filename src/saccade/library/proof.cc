#include "saccade/library/proof.h"

#include <linux/limits.h>
#include <sys/xattr.h>

#include "saccade/base/text.h"

namespace saccade::library {
namespace {

std::set<media::InventoryItem> attributes_of(const Path& file) {
  constexpr size_t kLargestAppleDouble = 16 << 20;
  std::set<media::InventoryItem> items;
  std::string names(XATTR_LIST_MAX, 0), value(XATTR_SIZE_MAX, 0);
  names.resize(std::max<ssize_t>(0, listxattr(file.c_str(), names.data(), names.size())));
  for (const std::string_view each : split(names, std::string_view("\0", 1))) {
    const std::string name(each);
    // Samba keeps one for each file, with its Windows flags and time.
    if (!name.starts_with("user.") || name == "user.DOSATTRIB") continue;
    const ssize_t size = getxattr(file.c_str(), name.c_str(), value.data(), value.size());
    items.insert({"the attribute " + name, value.substr(0, std::max<ssize_t>(0, size))});
  }
  // Where macOS cannot store attributes, it writes them into this file.
  const Path apple_double = file.parent_path() / ("._" + file.filename().string());
  if (facts_of(apple_double)) items.insert({"Finder attributes", sha256(read_file(apple_double, kLargestAppleDouble))});
  return items;
}

}  // namespace

const media::Inventory& ComparedFile::inventory() {
  if (!inventory_) inventory_ = media::inventory_of(path());
  return *inventory_;
}

const std::set<media::InventoryItem>& ComparedFile::attributes() {
  if (!attributes_) attributes_ = attributes_of(path());
  return *attributes_;
}

const std::string& ComparedFile::pixel_digest() {
  if (!pixel_digest_) pixel_digest_ = media::pixel_digest(path());
  return *pixel_digest_;
}

const std::vector<media::TrackDigest>& ComparedFile::track_digests() {
  if (!track_digests_) track_digests_ = media::track_digests(path(), stop_);
  return *track_digests_;
}

std::set<std::string> ComparedFile::lacks_of(ComparedFile& other, bool same_bytes) {
  std::set<std::string> labels;
  const auto compare = [&](const auto& own, const auto& others) {
    for (const media::InventoryItem& item : others) {
      if (!own.contains(item)) labels.insert(item.label);
    }
  };
  compare(attributes(), other.attributes());
  if (!same_bytes) compare(inventory().items, other.inventory().items);
  return labels;
}

bool ComparedFile::has_content_of(ComparedFile& other) {
  using Kind = media::Inventory::Kind;
  const Kind kind = inventory().kind;
  const auto pixels = [](const Entry& file) { return file.number("width") * file.number("height"); };
  if (kind == Kind::kOther || kind != other.inventory().kind) return false;
  if (kind == Kind::kPicture) return pixels(entry_) == pixels(other.entry_) && pixel_digest() == other.pixel_digest();
  if (inventory().first_packet != other.inventory().first_packet) return false;
  return std::ranges::all_of(other.track_digests(), [&](const media::TrackDigest& track) {
    return std::ranges::any_of(track_digests(), [&](const media::TrackDigest& own) { return own.matches(track); });
  });
}

}  // namespace saccade::library
