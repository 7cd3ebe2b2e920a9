#pragma once

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "saccade/library/index/merge.h"
#include "saccade/testing/fixtures.h"

namespace saccade::index {

/// For tests: a table of seeded vectors with an index on it, and the true answers to compare with.
class ShelfFixture : public ::testing::Test {
 protected:
  using Vector = std::vector<float>;
  static constexpr std::array kMigrations{"CREATE TABLE vectors (id INTEGER PRIMARY KEY AUTOINCREMENT, vector BLOB)"};

  /// Short vectors keep training quick.
  explicit ShelfFixture(int dimensions = 8) : spec{"vectors", dimensions, scratch / "base", "test"} {}

  Vector random_unit() {
    Vector vector(spec.dimensions);
    for (float& value : vector) value = normal_(random_);
    return unpack(pack(vector));
  }

  int64_t add(const Vector& vector) {
    const std::string bytes = pack(vector);
    const int64_t id = database.integer("INSERT INTO vectors (vector) VALUES (?) RETURNING id", {store::Blob{bytes}});
    stored[id] = unpack(bytes);
    return id;
  }

  void add_random(int64_t count) {
    database.transact([&] {
      for (int64_t row = 0; row < count; ++row) add(random_unit());
    });
  }

  void remove(const std::vector<int64_t>& ids) {
    database.transact([&] {
      for (const int64_t id : ids) database.run("DELETE FROM vectors WHERE id = ?", {id});
    });
    for (const int64_t id : ids) stored.erase(id);
  }

  void grow_a_base(int64_t rows = kLeastRowsForBase) {
    add_random(rows);
    EXPECT_TRUE(index.merge());
    EXPECT_EQ(index.status().in_base, std::ssize(stored));
  }

  std::vector<int64_t> found(const Vector& query, int count, const std::vector<int64_t>* among = nullptr) {
    const auto answers = index.search(query, count, among);
    std::vector<int64_t> ids;
    std::ranges::transform(answers.at(0), std::back_inserter(ids), &Neighbour::id);
    return ids;
  }

  std::vector<int64_t> truth(const Vector& query, size_t count, const std::vector<int64_t>* among = nullptr) const {
    std::vector<std::pair<double, int64_t>> ranking;
    for (const auto& [id, vector] : stored) {
      if (among == nullptr || std::ranges::binary_search(*among, id))
        ranking.emplace_back(-std::inner_product(query.begin(), query.end(), vector.begin(), 0.0), id);
    }
    std::vector<int64_t> ids(std::min(count, ranking.size()));
    std::ranges::partial_sort(ranking, ranking.begin() + std::ssize(ids));
    for (size_t at = 0; at < ids.size(); ++at) ids[at] = ranking[at].second;
    return ids;
  }

  void expect_true_answers(const std::vector<int64_t>* among = nullptr) {
    for (int trial = 0; trial < 10; ++trial) {
      const Vector query = random_unit();
      EXPECT_EQ(found(query, 5, among), truth(query, 5, among));
    }
  }

  testing::Scratch scratch;
  IndexSpec spec;
  store::Database database{scratch / "db", {.application_id = 1, .migrations = kMigrations}};
  VectorIndex index{database, spec};
  std::map<int64_t, Vector> stored;

 private:
  std::mt19937 random_{1};
  std::normal_distribution<float> normal_;
};

}  // namespace saccade::index
