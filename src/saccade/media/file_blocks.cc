#include "saccade/media/file_blocks.h"

extern "C" {
#include <libavcodec/exif.h>
}

#include <map>

#include "saccade/media/ffmpeg.h"

namespace saccade::media {
namespace {

using namespace std::string_view_literals;

constexpr const char *kUnnamedBlock = "other metadata", *kTrailer = "data after the file's end";

/// Bytes past the end count as zero.
uint64_t number_at(std::string_view bytes, uint64_t offset, int length, bool big_endian = true) {
  uint64_t number = 0;
  for (int i = 0; i < length && offset < bytes.size(); ++i) {
    const uint64_t at = offset + (big_endian ? i : length - 1 - i);
    number = number << 8U | (at < bytes.size() ? static_cast<uint8_t>(bytes[at]) : 0U);
  }
  return number;
}

void add_block(Inventory& inventory, const char* label, std::string_view bytes) {
  inventory.items.insert({label, sha256(bytes)});
}

void add_exif_block(Inventory& inventory, std::string_view exif) {
  if (exif.starts_with("Exif\0\0"sv)) exif.remove_prefix(6);
  add_block(inventory, "EXIF", exif);
  add_exif_tags(exif, inventory.items);
}

void add_trailer(Inventory& inventory, std::string_view rest) {
  if (rest.find_first_not_of('\0') != std::string_view::npos) add_block(inventory, kTrailer, rest);
}

void add_jpeg_segment(Inventory& inventory, uint8_t marker, std::string_view body) {
  constexpr uint8_t kFirstApplication = 0xE0, kComment = 0xFE;
  constexpr size_t kBareJfifBytes = 14, kJfifUnit = 7;
  if (marker < kFirstApplication) return;  // tables and headers, which the pixels stand for
  if (body.starts_with("JFIF\0"sv) && body.size() == kBareJfifBytes && body[kJfifUnit] == 0) return;
  if (marker == kComment && (body.starts_with("Lavc") || body.starts_with("CREATOR: gd-jpeg"))) return;
  if (body.starts_with("Exif\0\0"sv)) return add_exif_block(inventory, body);
  const char* label = marker == kComment ? "comment" : kUnnamedBlock;
  for (const auto& [start, name] : {std::pair("JFIF", "print size"),
                                    {"http://ns.adobe.com/", "XMP"},
                                    {"ICC_PROFILE", "colour profile"},
                                    {"Photoshop", "IPTC"},
                                    {"MPF", "further pictures"}}) {
    if (body.starts_with(start)) label = name;
  }
  add_block(inventory, label, body);
}

bool add_jpeg_segments(Inventory& inventory, std::string_view bytes) {
  constexpr uint8_t kFirstRestart = 0xD0, kLastRestart = 0xD7, kEndOfImage = 0xD9;
  // Coded data lies between the segments, and has 0xFF only before a zero or a restart marker.
  for (size_t at = 2; (at = bytes.find('\xFF', at)) < bytes.size() - 1;) {
    const auto marker = static_cast<uint8_t>(bytes[++at]);
    if (marker == 0 || marker == 0xFF || (marker >= kFirstRestart && marker <= kLastRestart)) continue;
    if (marker == kEndOfImage) {
      add_trailer(inventory, bytes.substr(at + 1));
      return true;
    }
    const size_t length = number_at(bytes, ++at, 2);
    if (length < 2 || at + length > bytes.size()) break;
    add_jpeg_segment(inventory, marker, bytes.substr(at + 2, length - 2));
    at += length;
  }
  return false;
}

/// Of a PNG or a WebP.
void add_chunk(Inventory& inventory, std::string_view type, std::string_view body) {
  static const std::set kPixels{"IHDR"sv, "PLTE"sv, "IDAT"sv, "IEND"sv, "VP8 "sv, "VP8L"sv, "VP8X"sv, "ALPH"sv};
  static const std::map<std::string_view, const char*> kLabels{
      {"iCCP", "colour profile"}, {"ICCP", "colour profile"}, {"tEXt", "text"},
      {"zTXt", "text"},           {"iTXt", "text"},           {"XMP ", "XMP"},
      {"pHYs", "print size"},     {"acTL", "animation"},      {"fcTL", "animation"},
      {"fdAT", "animation"},      {"tRNS", "transparency"}};
  constexpr size_t kPhysicalUnit = 8;
  const bool only_square_pixels = type == "pHYs" && number_at(body, kPhysicalUnit, 1) == 0 &&
                                  (number_at(body, 0, 4) == number_at(body, 4, 4) || number_at(body, 0, 4) == 0);
  if (kPixels.contains(type) || only_square_pixels) return;
  if (type == "eXIf" || type == "EXIF") return add_exif_block(inventory, body);
  inventory.items.insert({kLabels.contains(type) ? kLabels.at(type) : kUnnamedBlock, std::string(type) + sha256(body)});
}

bool add_png_chunks(Inventory& inventory, std::string_view bytes) {
  constexpr size_t kSignatureBytes = 8, kFramingBytes = 12;  // a length, a type and a checksum
  for (bytes.remove_prefix(kSignatureBytes); bytes.size() >= kFramingBytes + number_at(bytes, 0, 4);) {
    const std::string_view type = bytes.substr(4, 4), body = bytes.substr(8, number_at(bytes, 0, 4));
    add_chunk(inventory, type, body);
    bytes.remove_prefix(kFramingBytes + body.size());
    if (type != "IEND") continue;
    add_trailer(inventory, bytes);
    return true;
  }
  return false;
}

bool add_webp_chunks(Inventory& inventory, std::string_view bytes) {
  constexpr size_t kHeaderBytes = 12, kFramingBytes = 8;  // a type and a length
  const size_t end = kFramingBytes + number_at(bytes, 4, 4, false);
  if (end < kHeaderBytes || end > bytes.size()) return false;
  add_trailer(inventory, bytes.substr(end));
  for (bytes = bytes.substr(kHeaderBytes, end - kHeaderBytes); !bytes.empty();) {
    const size_t length = number_at(bytes, 4, 4, false), padded = kFramingBytes + length + length % 2;
    if (padded > bytes.size() || bytes.starts_with("ANIM")) return false;
    add_chunk(inventory, bytes.substr(0, 4), bytes.substr(kFramingBytes, length));
    bytes.remove_prefix(padded);
  }
  return true;
}

/// Follows the chain of directories.
int count_tiff_pages(std::string_view bytes) {
  constexpr uint64_t kBigTiff = 43;
  const bool big_endian = bytes.starts_with("MM");
  const bool wide = number_at(bytes, 2, 2, big_endian) == kBigTiff;
  const int link_bytes = wide ? 8 : 4, count_bytes = wide ? 8 : 2, entry_bytes = wide ? 20 : 12;
  std::set<uint64_t> pages;
  for (uint64_t at = number_at(bytes, link_bytes, link_bytes, big_endian);
       at != 0 && at < bytes.size() && pages.insert(at).second;)
    at = number_at(bytes, at + count_bytes + entry_bytes * number_at(bytes, at, count_bytes, big_endian), link_bytes,
                   big_endian);
  return std::max(1, static_cast<int>(pages.size()));
}

/// Walks the boxes of ISO/IEC 14496-12, and lists each that is neither a track nor the container's bookkeeping.
class BoxWalk {
 public:
  BoxWalk(std::istream& file, std::set<InventoryItem>& items) : file_(file), items_(items) {}

  bool walk(uint64_t at, uint64_t end, int depth) {
    constexpr uint64_t kHeaderBytes = 8, kWideHeaderBytes = 16;
    constexpr int kDeepest = 6;  // moov, trak, udta, meta, ilst, and one to spare
    static const std::set kParents{"moov"sv, "trak"sv, "udta"sv, "meta"sv, "ilst"sv};
    static const std::set kAccountedFor{"ftyp"sv, "styp"sv, "mdat"sv, "free"sv, "skip"sv,    "wide"sv,   "moof"sv,
                                        "mfra"sv, "sidx"sv, "mvhd"sv, "mvex"sv, "iods"sv,    "tkhd"sv,   "edts"sv,
                                        "mdia"sv, "tref"sv, "hdlr"sv, "chpl"sv, "\251too"sv, "\251swr"sv};
    while (at < end) {
      const std::string header = read(at, std::min(kWideHeaderBytes, end - at));
      const uint64_t stated = number_at(header, 0, 4);
      const uint64_t header_bytes = stated == 1 ? kWideHeaderBytes : kHeaderBytes;
      const uint64_t size = stated == 0 ? end - at : stated == 1 ? number_at(header, 8, 8) : stated;
      if (header.size() < header_bytes || size < header_bytes || size > end - at) return add(kTrailer, at, end);
      const std::string type = header.substr(4, 4);
      if (depth == kDeepest || (depth == 0 && type == "meta")) return false;
      if (kParents.contains(type)) {
        // ISO's `meta` begins with a version and flags, and QuickTime's does not.
        const uint64_t version_bytes = type == "meta" && number_at(header, kHeaderBytes, 4) == 0 ? 4 : 0;
        if (!walk(at + header_bytes + version_bytes, at + size, depth + 1)) return false;
      } else if (!kAccountedFor.contains(type) && !add(kUnnamedBlock, at, at + size)) {
        return false;
      }
      at += size;
    }
    return true;
  }

 private:
  std::string read(uint64_t at, uint64_t count) {
    std::string bytes(count, 0);
    file_.seekg(static_cast<std::streamoff>(at)).read(bytes.data(), std::ssize(bytes));
    return bytes;
  }

  bool add(const char* label, uint64_t at, uint64_t end) {
    constexpr uint64_t kLargestBox = 64 << 20;  // it is read whole
    if (end - at > kLargestBox) return false;
    const std::string bytes = read(at, end - at);
    if (bytes.find_first_not_of('\0') != std::string::npos) items_.insert({label, sha256(bytes)});
    return true;
  }

  std::istream& file_;
  std::set<InventoryItem>& items_;
};

}  // namespace

void add_exif_tags(std::string_view exif, std::set<InventoryItem>& items) {
  start_ffmpeg();
  AVExifMetadata directory{};
  AVDictionary* tags = nullptr;
  if (av_exif_parse_buffer(nullptr, reinterpret_cast<const uint8_t*>(exif.data()), exif.size(), &directory,
                           AV_EXIF_TIFF_HEADER) >= 0)
    av_exif_ifd_to_dict(nullptr, &directory, &tags);
  for (const AVDictionaryEntry* tag = nullptr; (tag = av_dict_iterate(tags, tag)) != nullptr;) {
    for (const auto& [name, label] :
         {std::pair("DateTimeOriginal", kDateTaken), {"GPSLatitude", kPlace}, {"GPSLongitude", kPlace}}) {
      if (std::string_view(tag->key).ends_with(name)) items.insert({label, tag->value});
    }
    if (tag->key == "Model"sv) items.insert({kCamera, tag->value});
  }
  av_dict_free(&tags);
  av_exif_free(&directory);
}

Inventory picture_blocks(std::string_view bytes) {
  Inventory inventory;
  bool whole = false;
  if (bytes.starts_with("\xFF\xD8")) {
    whole = add_jpeg_segments(inventory, bytes);
  } else if (bytes.starts_with("\x89PNG\r\n\x1A\n")) {
    whole = add_png_chunks(inventory, bytes);
  } else if (bytes.starts_with("RIFF") && bytes.find("WEBP") == 8) {
    whole = add_webp_chunks(inventory, bytes);
  } else if (bytes.starts_with("II") || bytes.starts_with("MM")) {
    inventory.pages = count_tiff_pages(bytes);
    add_exif_tags(bytes, inventory.items);
  }
  if (whole) inventory.kind = Inventory::Kind::kPicture;
  return inventory;
}

bool add_movie_boxes(std::istream& file, std::set<InventoryItem>& items) {
  const std::streamoff size = file.seekg(0, std::ios::end).tellg();
  return size > 0 && BoxWalk(file, items).walk(0, size, 0) && file.good();
}

}  // namespace saccade::media
