#include "saccade/library/index/merge.h"

#include <cmath>
#include <random>

#include "saccade/library/index/base_writer.h"
#include "saccade/library/index/packing.h"

namespace saccade::index {
namespace {

constexpr size_t kTrainingRows = 32'768;
/// Centroids are outgrown when this many times their rows have been added, so all retraining adds a third to the work.
constexpr int64_t kGrowthUntilRetraining = 3;
constexpr size_t kRowsPerRead = 4096;

bool stopped(const StopFlag* stop) { return stop != nullptr && stop->requested(); }

std::vector<float> training_sample(const VectorTable& table, std::span<const int64_t> ids) {
  std::vector<int64_t> chosen;
  std::ranges::sample(ids, std::back_inserter(chosen), kTrainingRows, std::mt19937(1));
  Rows rows;
  table.in_snapshot([&] { rows = table.find_all(chosen); });
  std::vector<float> sample;
  rows.unpack(0, rows.ids.size(), sample);
  return sample;
}

/// Null if it was stopped, or if the rows have been deleted meanwhile.
std::unique_ptr<Codebooks> train(const IndexSpec& spec, std::span<const float> sample, const StopFlag* stop) {
  if (stopped(stop) || sample.size() < kLevelSize * spec.dimensions) return nullptr;
  auto codebooks = std::make_unique<Codebooks>(spec.dimensions);
  codebooks->train_cells(sample);
  if (stopped(stop)) return nullptr;
  codebooks->train_codes(sample);
  return codebooks;
}

Listing survivors(BaseReader& old, std::span<const int64_t> live_ids) {
  const size_t code_bytes = code_bytes_for(old.codebooks().dimensions());
  const bool none_deleted = std::ssize(live_ids) == old.coverage().rows;
  Listing listing;
  for (size_t cell = 0; cell < kCells; ++cell) {
    const CellList list = old.list(cell);
    for (size_t at = 0; at < list.ids.size(); ++at) {
      if (!none_deleted && !std::ranges::binary_search(live_ids, list.ids[at])) continue;
      const uint8_t* const code = &list.codes[at * code_bytes];
      listing.ids.push_back(list.ids[at]);
      listing.encoded.cells.push_back(cell);
      listing.encoded.codes.insert(listing.encoded.codes.end(), code, code + code_bytes);
    }
  }
  return listing;
}

/// Reads in short runs, since a long one would keep SQLite from recycling its own log.
void append(const VectorTable& table, std::span<const int64_t> ids, Codebooks& codebooks, Listing& listing,
            const StopFlag* stop) {
  std::vector<float> units;
  for (size_t first = 0; first < ids.size() && !stopped(stop); first += kRowsPerRead) {
    Rows rows = table.no_rows(), directions = table.no_rows();
    table.read(rows, ids[first] - 1, ids[std::min(first + kRowsPerRead, ids.size()) - 1]);
    // A zero vector is like nothing, yet nearer to a query than any stranger: many would fill every shortlist.
    for (size_t row = 0; row < rows.ids.size(); ++row) {
      if (rows.at(row).find_first_not_of('\0') != std::string_view::npos) directions.add(rows.ids[row], rows.at(row));
    }
    directions.unpack(0, directions.ids.size(), units);
    codebooks.encode(units, listing.encoded);
    listing.ids.insert(listing.ids.end(), directions.ids.begin(), directions.ids.end());
  }
}

}  // namespace

int64_t longest_log(int64_t rows_in_base) { return std::max<int64_t>(2048, std::llround(6 * std::sqrt(rows_in_base))); }

bool merge_into_base(const IndexSpec& spec, const VectorTable& table, BaseReader* old, const StopFlag* stop) {
  // SQLite has one writer at a time, so whatever is committed later has a higher id, and stays in the log.
  std::vector<int64_t> ids;
  Coverage coverage;
  table.in_snapshot([&] {
    ids = table.ids();
    if (!ids.empty()) coverage = {ids.back(), checksum(table.find(ids.back()).value()), std::ssize(ids)};
  });
  if (coverage.rows < kLeastRowsForBase) {
    std::error_code failure;
    std::filesystem::remove(spec.base, failure);
    if (failure) throw Error("{}: cannot remove: {}", spec.base.string(), failure.message());
    return true;
  }

  const Coverage before = old != nullptr ? old->coverage() : Coverage{};
  std::span<const int64_t> fresh(std::ranges::upper_bound(ids, before.last_id), ids.end());
  if (fresh.empty() && coverage.rows == before.rows) return true;
  coverage.trained_at = before.trained_at;
  coverage.added_since = before.added_since + std::ssize(fresh);

  std::unique_ptr<Codebooks> codebooks;
  Listing listing;
  if (old != nullptr && coverage.added_since < kGrowthUntilRetraining * coverage.trained_at) {
    const Codebooks& kept = old->codebooks();
    codebooks = std::make_unique<Codebooks>(spec.dimensions, kept.centroids(), kept.code_words());
    listing = survivors(*old, std::span(ids).first(ids.size() - fresh.size()));
  } else {
    codebooks = train(spec, training_sample(table, ids), stop);
    if (!codebooks) return false;
    coverage.trained_at = coverage.rows;
    coverage.added_since = 0;
    fresh = ids;
  }
  append(table, fresh, *codebooks, listing, stop);
  if (stopped(stop)) return false;
  write_base(spec, coverage, *codebooks, listing);
  return true;
}

}  // namespace saccade::index
