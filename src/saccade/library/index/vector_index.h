#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "saccade/base/stop.h"
#include "saccade/base/store/database.h"

namespace saccade::index {

/// A direction as it is stored: one signed byte for each dimension, at any scale.
std::string pack(std::span<const float> vector);
/// Of unit length, unless it is zero.
std::vector<float> unpack(std::string_view bytes);

struct Neighbour {
  int64_t id = 0;
  float similarity = 0;  ///< The cosine, from the stored vector.
};

/// Where an index's vectors and its base are kept.
struct IndexSpec {
  /// Has the columns `id`, an INTEGER PRIMARY KEY AUTOINCREMENT, and `vector`, from pack(). Rows come and go, but never
  /// change. Those past the base's last id are the write-ahead log.
  std::string table;
  int dimensions = 0;
  Path base;
  std::string owner;  ///< A base that was made for another owner counts as lost.
};

/// Finds the nearest of a table's vectors. A row is found as soon as it is committed, by any process. The base only
/// makes that fast: while it is missing or damaged, the search is exact. For one thread at a time.
class VectorIndex {
 public:
  /// The database must outlive it.
  VectorIndex(store::Database& database, IndexSpec spec);
  ~VectorIndex();

  /// `queries` are unit vectors, end to end. Gives up to `count` for each, the nearest first.
  /// With `among`, a sorted list, only those ids are considered.
  std::vector<std::vector<Neighbour>> search(std::span<const float> queries, int count,
                                             const std::vector<int64_t>* among = nullptr);

  struct Status {
    int64_t in_base = 0;
    int64_t in_log = 0;
    bool merge_due = false;  ///< The log has grown too long to scan.
    std::string problem;     ///< Why a base that is there cannot be used.
  };
  /// `thorough` reads the whole base against its checksums.
  Status status(bool thorough = false);

  /// Writes a new base that has the log in it, atomically, and without ever writing to the database. It trains the
  /// centroids first if they are lost or outgrown. A table that is small enough to scan gets no base. False if it was
  /// stopped, or if another process is merging.
  bool merge(const StopFlag* stop = nullptr);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace saccade::index
