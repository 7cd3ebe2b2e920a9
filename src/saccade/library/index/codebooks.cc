#include "saccade/library/index/codebooks.h"

#include <faiss/IndexFlat.h>
#include <omp.h>

#include <Eigen/Core>

namespace saccade::index {
namespace {

constexpr size_t kBitsPerChoice = 8;
constexpr int kCellRounds = 10;
constexpr int kCodeRounds = 8;
constexpr int kSamplesPerCodeWord = 32;
/// How many centroids of the first level are tried with the second, to place a vector.
constexpr int kPlacingBeam = 2;

using CentroidRows = Eigen::Map<const Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>>;

CentroidRows as_rows(std::span<const float> centroids, size_t dimensions) {
  return {centroids.data(), 2 * kLevelSize, static_cast<Eigen::Index>(dimensions)};
}

}  // namespace

size_t code_bytes_for(size_t dimensions) {
  // A bit a dimension tells a weak match from a stranger. Short vectors can afford more.
  size_t bytes = std::clamp<size_t>(dimensions / 8, 32, 64);
  while (dimensions % bytes != 0) --bytes;
  return bytes;
}

void keep_faiss_to_one_thread() { omp_set_num_threads(1); }

Codebooks::Codebooks(size_t dimensions) : coarse_(static_cast<int>(dimensions), 2, kBitsPerChoice) {
  product_.d = static_cast<int>(dimensions);
  product_.metric_type = faiss::METRIC_L2;
  product_.quantizer = &coarse_;
  product_.nlist = kCells;
  product_.by_residual = false;
  product_.pq = faiss::ProductQuantizer(dimensions, code_bytes_for(dimensions), kBitsPerChoice);
  product_.code_size = product_.pq.code_size;
}

Codebooks::Codebooks(size_t dimensions, std::span<const float> centroids, std::span<const float> code_words)
    : Codebooks(dimensions) {
  coarse_.rq.codebooks.assign(centroids.begin(), centroids.end());
  coarse_.rq.is_trained = true;
  product_.pq.centroids.assign(code_words.begin(), code_words.end());
}

void Codebooks::train_cells(std::span<const float> sample) {
  faiss::ResidualQuantizer& levels = coarse_.rq;
  levels.train_type = faiss::ResidualQuantizer::Train_default | faiss::ResidualQuantizer::Skip_codebook_tables;
  levels.max_beam_size = 1;
  levels.cp.niter = kCellRounds;
  levels.cp.min_points_per_centroid = 1;  // else it prints warnings
  levels.train(sample.size() / dimensions(), sample.data());
}

void Codebooks::train_codes(std::span<const float> sample) {
  faiss::ProductQuantizer& parts = product_.pq;
  parts.cp.niter = kCodeRounds;
  parts.cp.min_points_per_centroid = 1;
  parts.cp.max_points_per_centroid = kSamplesPerCodeWord;
  parts.train(sample.size() / dimensions(), sample.data());
}

void Codebooks::encode(std::span<const float> vectors, Encoded& onto) {
  const size_t count = vectors.size() / dimensions();
  if (count == 0) return;
  std::vector<uint8_t> choices(2 * count);
  coarse_.rq.max_beam_size = kPlacingBeam;
  coarse_.rq.compute_codes(vectors.data(), choices.data(), count);
  for (size_t row = 0; row < count; ++row) onto.cells.push_back(choices[2 * row] * kLevelSize + choices[2 * row + 1]);

  const size_t start = onto.codes.size();
  onto.codes.resize(start + count * product_.code_size);
  // Through an index, the distances come from BLAS, which has the wide instructions that Faiss's own build may lack.
  faiss::ProductQuantizer parts = product_.pq;
  faiss::IndexFlatL2 nearest_word(static_cast<faiss::idx_t>(parts.dsub));
  parts.assign_index = &nearest_word;
  parts.compute_codes_with_assign_index(vectors.data(), &onto.codes[start], count);
}

float Codebooks::cell_norm(size_t cell) const {
  const CentroidRows rows = as_rows(centroids(), dimensions());
  return (rows.row(cell / kLevelSize) + rows.row(kLevelSize + cell % kLevelSize)).squaredNorm();
}

void Codebooks::project(const float* query, std::span<float, 2 * kLevelSize> products) const {
  // Faiss would do it through BLAS, which copies the centroids for each query.
  Eigen::Map<Eigen::VectorXf>(products.data(), products.size()).noalias() =
      as_rows(centroids(), dimensions()) * Eigen::Map<const Eigen::VectorXf>(query, product_.d);
}

std::unique_ptr<faiss::InvertedListScanner> Codebooks::scanner(const faiss::IDSelector* filter) const {
  const faiss::IndexIVF& index = product_;  // which has defaults for the arguments that Faiss has since gained
  return std::unique_ptr<faiss::InvertedListScanner>(index.get_InvertedListScanner(false, filter));
}

}  // namespace saccade::index
