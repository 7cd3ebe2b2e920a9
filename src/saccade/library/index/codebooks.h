#pragma once

#include <faiss/IndexAdditiveQuantizer.h>
#include <faiss/IndexIVFPQ.h>

#include <span>
#include <vector>

namespace saccade::index {

/// A cell's centroid is the sum of one from each of two levels, as in Mixer's GNO-IMI (its section 4.1).
constexpr size_t kLevelSize = 256;
constexpr size_t kCells = kLevelSize * kLevelSize;
constexpr size_t kCodeValues = 256;

/// The length of a vector's product code.
size_t code_bytes_for(size_t dimensions);

/// Faiss and its BLAS would each take every core. The setting is the calling thread's own.
void keep_faiss_to_one_thread();

/// Vectors as the base holds them.
struct Encoded {
  std::vector<uint16_t> cells;  ///< kLevelSize times the first level's centroid, plus the second's.
  std::vector<uint8_t> codes;
};

/// Faiss's two quantisers: a residual one that picks a vector's cell, and a product one for its code.
/// The code is of the vector itself. One of its residual would need a distance table for every cell that is probed,
/// which costs a hundred times as much as the few codes that a cell holds.
class Codebooks {
 public:
  /// Untrained.
  explicit Codebooks(size_t dimensions);
  /// From what centroids() and code_words() gave.
  Codebooks(size_t dimensions, std::span<const float> centroids, std::span<const float> code_words);
  Codebooks(const Codebooks&) = delete;
  Codebooks& operator=(const Codebooks&) = delete;

  /// Both are seeded, and need at least kLevelSize vectors.
  void train_cells(std::span<const float> sample);
  void train_codes(std::span<const float> sample);
  void encode(std::span<const float> vectors, Encoded& onto);

  [[nodiscard]] size_t dimensions() const { return product_.d; }
  [[nodiscard]] std::span<const float> centroids() const { return coarse_.rq.codebooks; }
  [[nodiscard]] std::span<const float> code_words() const { return product_.pq.centroids; }
  /// The squared length of a cell's centroid.
  [[nodiscard]] float cell_norm(size_t cell) const;
  /// The query's inner products with the first level's centroids, then the second's.
  void project(const float* query, std::span<float, 2 * kLevelSize> products) const;
  /// Gives squared distances. It must not outlive this or the filter.
  [[nodiscard]] std::unique_ptr<faiss::InvertedListScanner> scanner(const faiss::IDSelector* filter) const;

 private:
  faiss::ResidualCoarseQuantizer coarse_;
  faiss::IndexIVFPQ product_;  ///< Without lists of its own: those are in the base.
};

}  // namespace saccade::index
