#include "saccade/library/index/base_reader.h"

#include <cmath>
#include <cstring>
#include <utility>

#include "saccade/library/index/packing.h"

namespace saccade::index {
namespace {

/// Cuts `count` values off the front.
template <class Plain>
std::span<const Plain> take(std::string_view& bytes, size_t count, const std::string& name) {
  if (count > bytes.size() / sizeof(Plain)) throw LostBase("{}: is cut short", name);
  const std::span values(reinterpret_cast<const Plain*>(bytes.data()), count);
  bytes.remove_prefix(values.size_bytes());
  return values;
}

bool within_bounds(std::span<const float> values) {
  return std::ranges::all_of(values, [](float value) { return std::abs(value) <= kEmptyCell; });
}

}  // namespace

BaseReader::BaseReader(std::string_view bytes, const IndexSpec& spec)
    : name_(spec.base.string()),
      code_bytes_(code_bytes_for(spec.dimensions)),
      slot_bytes_(slot_bytes(code_bytes_)),
      checked_(kCells) {
  std::string_view rest = bytes;
  std::memcpy(&header_, take<char>(rest, sizeof header_, name_).data(), sizeof header_);
  if (header_.magic != kBaseMagic) throw LostBase("{}: is not a vector index", name_);
  if (header_.version != kBaseVersion)
    throw LostBase("{}: has version {}; this Saccade reads {}", name_, header_.version, kBaseVersion);

  const size_t dimensions = header_.dimensions;
  const std::string_view owner(take<char>(rest, padded(header_.owner_bytes), name_).data(), header_.owner_bytes);
  const auto centroids = take<float>(rest, 2 * kLevelSize * dimensions, name_);
  const auto code_words = take<float>(rest, kCodeValues * dimensions, name_);
  cell_norms_ = take<float>(rest, kCells, name_);
  entries_ = take<ListEntry>(rest, kCells, name_);
  lists_ = rest;

  const std::string_view head = bytes.substr(0, bytes.size() - lists_.size());
  const auto is_count = [](int64_t number) { return number >= 0 && number <= UINT32_MAX; };
  if (checksum(head.substr(kChecksummedFrom)) != header_.head_checksum || !within_bounds(centroids) ||
      !within_bounds(code_words) || !within_bounds(cell_norms_) || !is_count(coverage().rows) ||
      !is_count(coverage().trained_at) || !is_count(coverage().added_since) ||
      !std::ranges::is_sorted(entries_, {}, &ListEntry::end)) {
    throw LostBase("{}: has a damaged head", name_);
  }
  if (owner != spec.owner) throw LostBase("{}: was made for other vectors", name_);
  if (std::cmp_not_equal(dimensions, spec.dimensions))
    throw LostBase("{}: has {} dimensions instead of {}", name_, dimensions, spec.dimensions);
  if (const size_t expected = head.size() + entries_.back().end * slot_bytes_; bytes.size() != expected)
    throw LostBase("{}: has {} bytes instead of {}", name_, bytes.size(), expected);
  codebooks_ = std::make_unique<Codebooks>(dimensions, centroids, code_words);
}

std::string_view BaseReader::bytes_of_list(size_t cell) const {
  return lists_.substr(start_of(cell) * slot_bytes_, size_of(cell) * slot_bytes_);
}

void BaseReader::prefetch(size_t cell) const {
  constexpr size_t kLine = 64;
  constexpr size_t kLines = 5;
  // A fixed length, which suits a usual list and takes no branch.
  const size_t start = start_of(cell) * slot_bytes_;
  for (size_t line = 0; line < kLines; ++line)
    __builtin_prefetch(lists_.data() + std::min(start + line * kLine, lists_.size()));
}

CellList BaseReader::list(size_t cell) {
  std::string_view bytes = bytes_of_list(cell);
  if (!checked_[cell]) {
    if (checksum(bytes) != entries_[cell].checksum) throw LostBase("{}: list {} is damaged", name_, cell);
    checked_[cell] = true;
  }
  const auto ids = take<int64_t>(bytes, size_of(cell), name_);
  return {ids, take<uint8_t>(bytes, ids.size() * code_bytes_, name_)};
}

void BaseReader::check_lists() {
  checked_.assign(kCells, false);
  for (size_t cell = 0; cell < kCells; ++cell) list(cell);
}

}  // namespace saccade::index
