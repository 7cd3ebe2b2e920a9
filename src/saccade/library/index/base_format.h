#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace saccade::index {

// A base is its head and then the list of each cell in turn. The head holds:
//   BaseHeader
//   the owner's name, padded with zeros to a multiple of 8 bytes
//   float[2 * kLevelSize][dimensions]   the centroids of both levels
//   float[kCodeValues * dimensions]     the product quantiser's words
//   float[kCells]                       each centroid's squared length, or kEmptyCell
//   ListEntry[kCells]
// A list holds its int64 ids, then its codes, then zeros up to slot_bytes() for each vector.
static_assert(std::endian::native == std::endian::little);

constexpr std::array<char, 8> kBaseMagic{'S', 'A', 'C', 'C', 'V', 'E', 'C', '\n'};
constexpr uint32_t kBaseVersion = 1;
/// Further from any unit vector than a real centroid can be, and the bound on every float in a head.
constexpr float kEmptyCell = 64;

/// Which rows a base stands for.
struct Coverage {
  int64_t last_id = 0;
  int64_t last_checksum = 0;  ///< Of that row's vector, to tell when the id has been given to another.
  int64_t rows = 0;
  int64_t trained_at = 0;   ///< `rows`, when the centroids were trained.
  int64_t added_since = 0;  ///< Rows merged after that.
};

struct BaseHeader {
  std::array<char, 8> magic = kBaseMagic;
  uint32_t version = kBaseVersion;
  uint32_t head_checksum = 0;  ///< Of the rest of the head.
  uint32_t dimensions = 0;
  uint32_t owner_bytes = 0;
  Coverage coverage;
};
static_assert(sizeof(BaseHeader) == 64);
constexpr size_t kChecksummedFrom = offsetof(BaseHeader, dimensions);

struct ListEntry {
  uint32_t end = 0;  ///< How many vectors are in this list and those before it.
  uint32_t checksum = 0;
};

constexpr size_t padded(size_t bytes) { return (bytes + 7) / 8 * 8; }
constexpr size_t slot_bytes(size_t code_bytes) { return sizeof(int64_t) + padded(code_bytes); }

}  // namespace saccade::index
