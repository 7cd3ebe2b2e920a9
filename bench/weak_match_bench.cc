// How often the vector index finds a weak match among synthetic vectors, and what a search costs a new connection, as
// each run of the program makes. The vectors have no clusters, the worst case for cells. Times are CPU times.
// FOLDER keeps the table and the base for the next run with the same numbers.
#include <array>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <random>

#include "saccade/base/clock.h"
#include "saccade/base/error.h"
#include "saccade/library/index/merge.h"

namespace {

using namespace saccade;
using Vector = std::vector<float>;

constexpr int kQueriesPerSearch = 20;
constexpr int kNeighbours = 16;
constexpr int kSearches = 25;
/// The variance falls by e over this many dimensions, so that strangers' cosines have a deviation of about 0.085.
constexpr float kVarianceDecay = 71;
constexpr std::array kMigrations{"CREATE TABLE vectors (id INTEGER PRIMARY KEY AUTOINCREMENT, vector BLOB NOT NULL)"};

Vector random_unit(int dimensions, std::mt19937& random) {
  std::normal_distribution<float> normal;
  Vector vector(dimensions);
  for (int at = 0; at < dimensions; ++at) vector[at] = normal(random) * std::exp(-0.5F * at / kVarianceDecay);
  return index::unpack(index::pack(vector));
}

/// A unit vector at exactly this cosine from `target`.
Vector resembling(const Vector& target, float cosine, std::mt19937& random) {
  Vector other = random_unit(static_cast<int>(target.size()), random);
  const float shared = std::inner_product(target.begin(), target.end(), other.begin(), 0.0F);
  const float weight = std::sqrt((1 - cosine * cosine) / (1 - shared * shared));
  for (size_t at = 0; at < other.size(); ++at)
    other[at] = cosine * target[at] + weight * (other[at] - shared * target[at]);
  return other;
}

class Trial {
 public:
  Trial(int dimensions, int64_t rows, const Path& folder)
      : rows_(rows),
        file_(folder / std::format("{}x{}.db", rows, dimensions)),
        spec_{"vectors", dimensions, file_.string() + ".index", "weak_match_bench"},
        database_(file_, {.application_id = 1, .migrations = kMigrations}) {
    database_.run("DELETE FROM vectors WHERE id > ?", {rows});
    std::mt19937 random(1);
    add(rows - database_.integer("SELECT count(*) FROM vectors"), random);
    const Seconds start = cpu_time();
    index::VectorIndex(database_, spec_).merge();
    std::printf("merge: %.2f s\n", (cpu_time() - start).count());
  }

  void fill_log() { add(index::longest_log(rows_), random_); }

  void report(const char* log, float cosine) {
    int hits = 0;
    std::vector<double> first_ms, again_ms;
    for (int search = 0; search < kSearches; ++search) {
      std::vector<int64_t> targets;
      Vector queries;
      for (int query = 0; query < kQueriesPerSearch; ++query) {
        targets.push_back(std::uniform_int_distribution<int64_t>(1, rows_)(random_));
        const Vector target = index::unpack(*index::VectorTable(database_, spec_).find(targets.back()));
        std::ranges::copy(resembling(target, cosine, random_), std::back_inserter(queries));
      }
      const Seconds start = cpu_time();
      store::Database reading(file_);
      index::VectorIndex fresh(reading, spec_);
      const auto answers = fresh.search(queries, kNeighbours);
      const Seconds middle = cpu_time();
      fresh.search(queries, kNeighbours);
      again_ms.push_back(1000 * (cpu_time() - middle).count());
      first_ms.push_back(1000 * (middle - start).count());
      for (int query = 0; query < kQueriesPerSearch; ++query)
        hits += std::ranges::count(answers[query], targets[query], &index::Neighbour::id);
    }
    std::ranges::sort(first_ms);
    std::ranges::sort(again_ms);
    std::printf("%s log, cosine %.1f: recall %.3f; median search %.1f ms with opening, %.1f ms again\n", log, cosine,
                1.0 * hits / (kSearches * kQueriesPerSearch), first_ms[kSearches / 2], again_ms[kSearches / 2]);
  }

 private:
  void add(int64_t count, std::mt19937& random) {
    database_.transact([&] {
      for (int64_t row = 0; row < count; ++row) {
        const std::string bytes = index::pack(random_unit(spec_.dimensions, random));
        database_.run("INSERT INTO vectors (vector) VALUES (?)", {store::Blob{bytes}});
      }
    });
  }

  int64_t rows_;
  Path file_;
  index::IndexSpec spec_;
  store::Database database_;
  std::mt19937 random_{2};
};

}  // namespace

int main(int count, char** arguments) try {
  if (count != 4) throw UsageError("give DIMENSIONS ROWS FOLDER");
  std::filesystem::create_directories(arguments[3]);
  Trial trial(std::stoi(arguments[1]), std::stoll(arguments[2]), arguments[3]);
  for (const float cosine : {0.5F, 0.6F, 0.7F, 0.8F}) trial.report("empty", cosine);
  trial.fill_log();
  trial.report("full", 0.6F);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "weak_match_bench: %s\n", error.what());
  return 1;
}
