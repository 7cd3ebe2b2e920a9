#include "saccade/media/edit_list.h"

#include <fstream>

#include "saccade/base/error.h"

namespace saccade::media {
namespace {

uint64_t read_number(std::fstream& file, std::streamoff at, int bytes) {
  uint64_t number = 0;
  for (file.seekg(at); bytes > 0; --bytes) number = number << 8U | static_cast<uint8_t>(file.get());
  return number;
}

/// Where the body of the first box at the end of this path of boxes starts.
std::streamoff find_box(std::fstream& file, std::initializer_list<std::string_view> path) {
  constexpr int kHeaderBytes = 8;
  std::streamoff at = 0;
  for (const std::string_view wanted : path) {
    for (std::string type(4, 0); file.seekg(at + 4).read(type.data(), 4) && type != wanted;)
      at += std::max<std::streamoff>(kHeaderBytes, read_number(file, at, 4));
    at += kHeaderBytes;
  }
  return at;
}

/// A box of version 1 has 64-bit times. `times` of those and `other_bytes` lie before the duration (ISO 14496-12).
void limit_duration(std::fstream& file, std::streamoff body, int times, int other_bytes, uint64_t most) {
  const int bytes = read_number(file, body, 1) == 1 ? 8 : 4;
  const std::streamoff at = body + other_bytes + std::streamoff{times} * bytes;
  if (read_number(file, at, bytes) <= most) return;
  file.seekp(at);
  for (int byte = bytes - 1; byte >= 0; --byte) file.put(static_cast<char>(most >> (8U * byte)));
}

}  // namespace

void end_first_track(const Path& file, uint64_t end) {
  std::fstream stream(file, std::ios::in | std::ios::out | std::ios::binary);
  limit_duration(stream, find_box(stream, {"moov", "mvhd"}), 2, 8, end);
  limit_duration(stream, find_box(stream, {"moov", "trak", "tkhd"}), 2, 12, end);
  limit_duration(stream, find_box(stream, {"moov", "trak", "edts", "elst"}), 0, 8, end);
  if (!stream.flush()) throw Error("{}: its edit list cannot be written", file.string());
}

}  // namespace saccade::media
