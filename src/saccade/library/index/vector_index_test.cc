#include "saccade/library/index/vector_index.h"

#include <cmath>

#include "saccade/testing/index_fixture.h"

namespace saccade::index {
namespace {

using ::testing::ElementsAre;
using testing::error_of;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

using SmallIndex = ShelfFixture;
using LargeIndex = ShelfFixture;

TEST_F(SmallIndex, IsExactAndNeedsNoBase) {
  EXPECT_THAT(found(random_unit(), 5), IsEmpty());
  add_random(3);
  expect_true_answers();
  add_random(5000);
  expect_true_answers();
  EXPECT_FALSE(index.status().merge_due);
  EXPECT_TRUE(index.merge());
  EXPECT_FALSE(std::filesystem::exists(spec.base));
  EXPECT_EQ(index.status().in_log, 5003);
}

TEST_F(SmallIndex, AnswersEachQueryOfABatchWithCosines) {
  add_random(3000);
  Vector queries;
  for (int64_t id = 100; id <= 3000; id += 100) std::ranges::copy(stored[id], std::back_inserter(queries));
  const auto answers = index.search(queries, 2);
  ASSERT_EQ(answers.size(), 30);
  for (int64_t id = 100; const auto& neighbours : answers) {
    const Vector& second = stored[neighbours.at(1).id];
    EXPECT_EQ(neighbours[0].id, id);
    EXPECT_NEAR(neighbours[1].similarity, std::inner_product(second.begin(), second.end(), stored[id].begin(), 0.0),
                1e-5);
    id += 100;
  }
}

TEST_F(SmallIndex, ForgetsRowsThatWereDeletedOrRolledBack) {
  add_random(100);
  const Vector query = random_unit();
  remove(found(query, 3));
  EXPECT_EQ(found(query, 3), truth(query, 3));

  database.run("BEGIN");
  const int64_t id = add(query);
  EXPECT_THAT(found(query, 1), ElementsAre(id));
  database.run("ROLLBACK");
  ASSERT_EQ(add(random_unit()), id);
  EXPECT_EQ(found(query, 3), truth(query, 3));
}

TEST_F(SmallIndex, RefusesBadQueriesAndRows) {
  add_random(10);
  EXPECT_THAT(found(random_unit(), 0), IsEmpty());
  EXPECT_THAT(index.search({}, 1), IsEmpty());
  EXPECT_THAT(error_of([&] { found(Vector(9), 1); }), HasSubstr("queries of 8 dimensions"));
  EXPECT_THAT(error_of([&] { found(Vector(8, NAN), 1); }), HasSubstr("not a unit vector"));
  add(Vector(3, 1));
  EXPECT_THAT(error_of([&] { found(random_unit(), 1); }), HasSubstr("vector 11 has 3 dimensions"));
}

TEST_F(LargeIndex, GrowsOverToABase) {
  add_random(kLeastRowsForBase - 1);
  EXPECT_FALSE(index.status().merge_due);
  add_random(1);
  EXPECT_TRUE(index.status().merge_due);
  ASSERT_TRUE(index.merge());
  EXPECT_THAT(index.status(true), ::testing::FieldsAre(kLeastRowsForBase, 0, false, ""));
  expect_true_answers();
  EXPECT_THAT(found(random_unit(), 10'000), ::testing::SizeIs(kLeastRowsForBase));
}

TEST_F(LargeIndex, ShowsRowsToAnotherConnectionAtOnceAndAfterAMerge) {
  grow_a_base();
  store::Database reading(scratch / "db");
  VectorIndex other(reading, spec);
  const Vector query = random_unit();
  EXPECT_EQ(other.search(query, 1)[0].at(0).id, truth(query, 1)[0]);

  const int64_t id = add(query);
  EXPECT_EQ(other.search(query, 1)[0].at(0).id, id);
  add_random(longest_log(kLeastRowsForBase));
  EXPECT_TRUE(other.status().merge_due);
  expect_true_answers();

  ASSERT_TRUE(index.merge());
  EXPECT_EQ(other.status().in_log, 0);
  EXPECT_EQ(other.search(query, 1)[0].at(0).id, id);
  expect_true_answers();
}

TEST_F(LargeIndex, SeesPastDeletedRowsThatAreStillInTheBase) {
  grow_a_base(kLeastRowsForBase + 500);
  const Vector query = random_unit();
  remove(truth(query, 300));
  remove({stored.rbegin()->first});
  EXPECT_EQ(found(query, 5), truth(query, 5));
  EXPECT_EQ(index.status().problem, "");

  const auto bytes_before = std::filesystem::file_size(spec.base);
  ASSERT_TRUE(index.merge());
  EXPECT_EQ(index.status().in_base, std::ssize(stored));
  EXPECT_LT(std::filesystem::file_size(spec.base), bytes_before);
  EXPECT_EQ(found(query, 5), truth(query, 5));
}

TEST_F(LargeIndex, ConsidersOnlyTheIdsAmongAShortOrALongList) {
  grow_a_base();
  add_random(1000);
  for (const int64_t last : {0, 2, 9000, 100'000}) {
    std::vector<int64_t> among;
    for (int64_t id = 1; id < last; id += 3) among.push_back(id);
    expect_true_answers(&among);
  }
}

TEST_F(LargeIndex, IsNotCrowdedByZeroVectors) {
  for (int row = 0; row < 200; ++row) add(Vector(8));
  grow_a_base();
  expect_true_answers();
}

class LongVectors : public ShelfFixture {
 protected:
  LongVectors() : ShelfFixture(128) {}
};

TEST_F(LongVectors, WeakMatchesAreFoundThroughTheirCodes) {
  grow_a_base();
  int hits = 0;
  for (int64_t id = 1; id <= 100; ++id) {
    Vector query = random_unit();
    for (size_t at = 0; at < query.size(); ++at) query[at] = 0.5F * stored[id][at] + 0.866F * query[at];
    hits += std::ranges::count(found(unpack(pack(query)), 16), id);
  }
  EXPECT_GE(hits, 97);
}

TEST_F(LongVectors, ACrowdThatTheCentroidsNeverSawIsFoundAcrossItsCells) {
  grow_a_base();
  const Vector scene = random_unit();
  for (int frame = 0; frame < 100; ++frame) {
    Vector vector = random_unit();
    for (size_t at = 0; at < vector.size(); ++at) vector[at] = scene[at] + 0.4F * vector[at];
    add(vector);
  }
  grow_a_base(0);
  EXPECT_THAT(found(scene, 100), ::testing::UnorderedElementsAreArray(truth(scene, 100)));
}

}  // namespace
}  // namespace saccade::index
