#pragma once

#include "saccade/base/error.h"
#include "saccade/library/index/base_format.h"
#include "saccade/library/index/codebooks.h"
#include "saccade/library/index/vector_index.h"

namespace saccade::index {

/// A base cannot be used, but the table still can.
class LostBase : public Error {
 public:
  using Error::Error;
};

struct CellList {
  std::span<const int64_t> ids;
  std::span<const uint8_t> codes;
};

/// A view of a base's bytes. It checks the head at once and each list when it is first used, so opening costs the same
/// at any size. Whatever is wrong throws LostBase.
class BaseReader {
 public:
  /// `bytes` must be aligned to 8, and outlive it.
  BaseReader(std::string_view bytes, const IndexSpec& spec);

  [[nodiscard]] const Coverage& coverage() const { return header_.coverage; }
  [[nodiscard]] const Codebooks& codebooks() const { return *codebooks_; }
  [[nodiscard]] std::span<const float> cell_norms() const { return cell_norms_; }

  [[nodiscard]] size_t size_of(size_t cell) const { return entries_[cell].end - start_of(cell); }
  /// Starts to bring a list into the processor's cache.
  void prefetch(size_t cell) const;
  CellList list(size_t cell);
  void check_lists();

 private:
  [[nodiscard]] size_t start_of(size_t cell) const { return cell == 0 ? 0 : entries_[cell - 1].end; }
  [[nodiscard]] std::string_view bytes_of_list(size_t cell) const;

  std::string name_;
  BaseHeader header_;
  size_t code_bytes_;
  size_t slot_bytes_;
  std::unique_ptr<Codebooks> codebooks_;
  std::span<const float> cell_norms_;
  std::span<const ListEntry> entries_;
  std::string_view lists_;
  std::vector<bool> checked_;
};

}  // namespace saccade::index
