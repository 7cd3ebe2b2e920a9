// Compares the vector index with Faiss's exact search, IVF-PQ and HNSW on SIFT descriptors, which sift_descriptors.py
// writes. All get the vectors as the table stores them, and one thread. Times are CPU times. Prints one line of JSON.
#include <faiss/AutoTune.h>
#include <faiss/IndexFlat.h>
#include <faiss/impl/io.h>
#include <faiss/index_factory.h>
#include <faiss/index_io.h>

#include <array>
#include <cstdio>
#include <numeric>

#include "saccade/base/clock.h"
#include "saccade/base/error.h"
#include "saccade/library/index/vector_index.h"

namespace {

using namespace saccade;

constexpr int kDimensions = 128;
constexpr float kTie = 1e-6F;
constexpr std::array kMigrations{"CREATE TABLE vectors (id INTEGER PRIMARY KEY AUTOINCREMENT, vector BLOB NOT NULL)"};

std::vector<std::string> read_packed(const Path& file) {
  const std::string bytes = read_file(file, size_t{1} << 32U);
  if (bytes.empty() || bytes.size() % kDimensions != 0)
    throw Error("{}: does not hold descriptors of {} bytes", file.string(), kDimensions);
  std::vector<std::string> packed;
  for (size_t at = 0; at < bytes.size(); at += kDimensions) {
    const auto* const start = reinterpret_cast<const uint8_t*>(&bytes[at]);
    packed.push_back(index::pack(std::vector<float>(start, start + kDimensions)));
  }
  return packed;
}

std::vector<float> units_of(const std::vector<std::string>& packed) {
  std::vector<float> units;
  units.reserve(packed.size() * kDimensions);
  for (const std::string& bytes : packed) std::ranges::copy(index::unpack(bytes), std::back_inserter(units));
  return units;
}

double cpu_seconds_of(const std::function<void()>& work) {
  const Seconds start = cpu_time();
  work();
  return (cpu_time() - start).count();
}

struct Rival {
  const char *name, *recipe, *fixed, *effort;  ///< The last is the parameter that buys recall with time.
};

/// Prints its figures at the least effort that reaches `recall`.
void time_rival(const Rival& rival, const std::vector<float>& base, const std::vector<float>& queries,
                const std::vector<float>& best, double recall) {
  constexpr faiss::idx_t kTrainedOn = 100'000;
  constexpr int kMostEffort = 1024;
  const faiss::idx_t size = std::ssize(base) / kDimensions;
  const std::unique_ptr<faiss::Index> index(faiss::index_factory(kDimensions, rival.recipe));
  const double build = cpu_seconds_of([&] {
    std::vector<float> sample;
    for (faiss::idx_t i = 0; i < kTrainedOn; ++i)
      std::copy_n(&base[i * size / kTrainedOn * kDimensions], kDimensions, std::back_inserter(sample));
    index->train(kTrainedOn, sample.data());
    index->add(size, base.data());
  });
  double reached = 0, seconds = 0;
  for (int effort = 4; reached < recall && effort <= kMostEffort; effort += effort / 2) {
    faiss::ParameterSpace().set_index_parameters(index.get(),
                                                 std::format("{}{}={}", rival.fixed, rival.effort, effort).c_str());
    std::vector<faiss::idx_t> ids(best.size());
    seconds = cpu_seconds_of([&] {
      float distance = 0;
      for (size_t at = 0; at < ids.size(); ++at) index->search(1, &queries[at * kDimensions], 1, &distance, &ids[at]);
    });
    size_t hits = 0;
    for (size_t at = 0; at < ids.size(); ++at) {
      const float* const query = &queries[at * kDimensions];
      hits += ids[at] >= 0 && std::inner_product(query, query + kDimensions, &base[ids[at] * kDimensions], 0.F) >=
                                  best[at] - kTie
                  ? 1
                  : 0;
    }
    reached = 1.0 * hits / ids.size();
  }
  faiss::VectorIOWriter stored;
  faiss::write_index(index.get(), &stored);
  std::printf(R"("%s_recall": %.3f, "%s_ms_per_query": %.3f, "%s_build_seconds": %.1f, "%s_bytes_per_vector": %.1f, )",
              rival.name, reached, rival.name, 1000 * seconds / best.size(), rival.name, build, rival.name,
              1.0 * stored.data.size() / size);
}

void compare(const Path& base_file, const Path& query_file, const Path& folder) {
  const std::vector<std::string> base = read_packed(base_file);
  const std::vector<float> queries = units_of(read_packed(query_file));
  const size_t count = queries.size() / kDimensions;
  const auto query = [&](size_t at) { return std::span(queries).subspan(at * kDimensions, kDimensions); };

  std::filesystem::create_directories(folder);
  const index::IndexSpec spec{"vectors", kDimensions, folder / "ann_bench.index", "ann_bench"};
  std::filesystem::remove(spec.base);
  store::Database database(folder / "ann_bench.db", {.application_id = 1, .migrations = kMigrations});
  database.transact([&] {
    database.run("DELETE FROM vectors");
    for (const std::string& bytes : base) database.run("INSERT INTO vectors (vector) VALUES (?)", {store::Blob{bytes}});
  });
  index::VectorIndex ours(database, spec);
  const double build = cpu_seconds_of([&] { ours.merge(); });  // which also leaves Faiss on one thread
  if (ours.status().in_log > 0) throw Error("{}: too few descriptors for a base", base_file.string());

  std::vector<float> found(count);
  const double single = cpu_seconds_of([&] {
    for (size_t at = 0; at < count; ++at) found[at] = ours.search(query(at), 1).at(0).at(0).similarity;
  });
  const double batched = cpu_seconds_of([&] { ours.search(queries, 1); });

  faiss::IndexFlatIP exact(kDimensions);
  const std::vector<float> units = units_of(base);
  exact.add(std::ssize(base), units.data());
  std::vector<float> best(count);
  std::vector<faiss::idx_t> ids(count);
  const double exact_batched = cpu_seconds_of([&] { exact.search(count, queries.data(), 1, best.data(), ids.data()); });
  const double exact_single = cpu_seconds_of([&] {
    for (size_t at = 0; at < count; ++at) exact.search(1, query(at).data(), 1, &best[at], &ids[at]);
  });

  double hits = 0;
  for (size_t at = 0; at < count; ++at) hits += found[at] >= best[at] - kTie ? 1 : 0;
  const double to_ms = 1000.0 / count;
  const double bytes_per_vector = static_cast<double>(std::filesystem::file_size(spec.base)) / base.size();
  std::printf("{");
  for (const Rival& rival : {Rival{"ivfpq", "IVF1024,PQ32x4fsr,Refine(SQ8)", "k_factor_rf=100,", "nprobe"},
                             Rival{"hnsw", "HNSW32,Flat", "", "efSearch"}})
    time_rival(rival, units, queries, best, hits / count);
  std::printf(R"("ann_recall": %.3f, "ann_speedup": %.1f, "ann_speedup_batched": %.1f, "ann_build_seconds": %.1f, )"
              R"("ann_bytes_per_vector": %.1f, "ann_ms_per_query": %.3f, "ann_ms_per_query_batched": %.3f, )"
              R"("exact_ms_per_query": %.2f, "exact_ms_per_query_batched": %.2f})"
              "\n",
              hits / count, exact_single / single, exact_batched / batched, build, bytes_per_vector, single * to_ms,
              batched * to_ms, exact_single * to_ms, exact_batched * to_ms);
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 4) throw UsageError("give BASE.u8 QUERIES.u8 FOLDER");
  compare(arguments[1], arguments[2], arguments[3]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "ann_bench: %s\n", error.what());
  return 1;
}
