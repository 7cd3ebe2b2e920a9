#pragma once

#include <limits>
#include <optional>

#include "saccade/library/index/vector_index.h"

namespace saccade::index {

/// Some of a table's rows, in order of id.
struct Rows {
  size_t dimensions = 0;
  std::vector<int64_t> ids;
  std::string packed;

  void add(int64_t id, std::string_view bytes);
  [[nodiscard]] std::string_view at(size_t row) const {
    return std::string_view(packed).substr(row * dimensions, dimensions);
  }
  /// As unit vectors, end to end.
  void unpack(size_t first, size_t count, std::vector<float>& units) const;
};

/// Everything that the index asks of SQLite. A vector of the wrong length throws Error.
class VectorTable {
 public:
  VectorTable(store::Database& database, const IndexSpec& spec);

  [[nodiscard]] Rows no_rows() const { return {.dimensions = dimensions_}; }
  [[nodiscard]] std::optional<std::string> find(int64_t id) const;
  /// Leaves out those that are gone.
  [[nodiscard]] Rows find_all(std::span<const int64_t> ids) const;
  /// Appends those with ids in (`after`, `last`].
  void read(Rows& rows, int64_t after, int64_t last = std::numeric_limits<int64_t>::max()) const;
  [[nodiscard]] std::vector<int64_t> ids() const;
  [[nodiscard]] int64_t count_after(int64_t id) const;
  /// The highest id that has been given out, even to a row that is gone.
  [[nodiscard]] int64_t last_issued() const;

  /// All that `work` reads is of one moment, and the database is locked once instead of for every row.
  void in_snapshot(const std::function<void()>& work) const { database_.in_snapshot(work); }

 private:
  [[nodiscard]] std::string checked(int64_t id, std::string bytes) const;

  store::Database& database_;
  std::string name_;
  size_t dimensions_;
  std::string find_sql_;
};

}  // namespace saccade::index
