#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace saccade::index {

/// As unpack(), into room for one float a byte.
void unpack_to(std::string_view bytes, float* unit);

/// CRC-32.
uint32_t checksum(std::string_view bytes);

template <class Plain>
std::string_view bytes_of(std::span<const Plain> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

}  // namespace saccade::index
