#include "saccade/media/capture_time.h"

extern "C" {
#include <libavcodec/exif.h>
}

#include <fstream>

#include "saccade/base/text.h"
#include "saccade/media/ffmpeg.h"

namespace saccade::media {

std::string capture_time(const Path& file) {
  using namespace std::string_view_literals;
  constexpr size_t kHeadBytes = 256 << 10;  // cameras write it before the pixels
  std::string head(kHeadBytes, 0);
  std::ifstream stream(file, std::ios::binary);
  head.resize(stream.read(head.data(), std::ssize(head)).gcount());
  const size_t mark = std::min(head.find("Exif\0\0MM\0*"sv), head.find("Exif\0\0II*\0"sv));
  if (mark == std::string::npos) return "";

  start_ffmpeg();
  const std::string_view exif = std::string_view(head).substr(mark + "Exif\0\0"sv.size());
  AVExifMetadata directory{};
  AVDictionary* tags = nullptr;
  if (av_exif_parse_buffer(nullptr, reinterpret_cast<const uint8_t*>(exif.data()), exif.size(), &directory,
                           AV_EXIF_TIFF_HEADER) >= 0)
    av_exif_ifd_to_dict(nullptr, &directory, &tags);
  std::string time, fraction;
  for (const AVDictionaryEntry* tag = nullptr; (tag = av_dict_iterate(tags, tag)) != nullptr;) {
    const std::string_view key = tag->key;
    if (key.ends_with("DateTimeOriginal")) time = trim(tag->value);
    if (key.ends_with("SubSecTimeOriginal") || key.ends_with("0x9291")) fraction = trim(tag->value);
  }
  av_dict_free(&tags);
  av_exif_free(&directory);
  return time.empty() || fraction.empty() ? time : time + "." + fraction;
}

}  // namespace saccade::media
