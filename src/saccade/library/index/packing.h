#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace saccade::index {

/// As unpack(), into room for one float a byte.
void unpack_to(std::string_view bytes, float* unit);

/// Part of the base's format. On lists of a few vectors, zlib's CRC-32 would take a quarter of a first search.
uint32_t checksum(std::string_view bytes);

template <class Plain>
std::string_view bytes_of(std::span<const Plain> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

}  // namespace saccade::index
