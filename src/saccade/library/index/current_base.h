#pragma once

#include "saccade/library/index/base_reader.h"
#include "saccade/library/index/vector_table.h"

namespace saccade::index {

/// Keeps the index's base mapped, through merges by any process, for as long as it can be trusted.
class CurrentBase {
 public:
  explicit CurrentBase(IndexSpec spec) : spec_(std::move(spec)) {}

  /// Maps the file again if it has changed. This comes before the table's snapshot, or the base could be the newer.
  void follow_file();
  /// Null if it is missing, damaged or ahead of the table.
  BaseReader* usable_with(const VectorTable& table);
  /// Gives up on the file until it changes.
  void reject(const LostBase& reason);
  /// Empty if the base is usable or missing.
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  void open();

  IndexSpec spec_;
  std::optional<std::array<int64_t, 4>> stamp_;  ///< Differs once the file has been replaced or written to.
  std::shared_ptr<void> mapping_;
  std::optional<BaseReader> reader_;
  std::string problem_;
};

}  // namespace saccade::index
