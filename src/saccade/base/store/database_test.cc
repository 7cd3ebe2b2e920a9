#include "saccade/base/store/database.h"

#include <gmock/gmock.h>

#include "saccade/testing/fixtures.h"

namespace saccade::store {
namespace {

using testing::error_of;
using ::testing::HasSubstr;

constexpr std::array kSteps{"CREATE TABLE t(a)", "ALTER TABLE t ADD b DEFAULT 2", "DELETE FROM t; nonsense"};
Schema version(size_t number) { return {7, std::span(kSteps).first(number)}; }

TEST(Database, MigratesForwardWholeOrNotAtAllAndRefusesTheFuture) {
  const testing::Scratch folder;
  Database(folder / "a.db", version(1)).run("INSERT INTO t VALUES(?)", {"'); DROP TABLE t; --"});
  EXPECT_THAT(error_of([&] { Database(folder / "a.db", version(3)); }), HasSubstr("a.db: near"));
  EXPECT_EQ(Database(folder / "a.db", version(2)).integer("SELECT length(a) + b FROM t"), 22);
  EXPECT_THAT(error_of([&] { Database(folder / "a.db", version(1)); }), HasSubstr("later Saccade"));
}

TEST(Database, StartsAtItsFirstVersionAndLeavesAnEarlierOneAlone) {
  const testing::Scratch folder;
  const Schema from_two{.application_id = 7, .migrations = std::span(kSteps).first(2), .first_version = 2};
  EXPECT_EQ(Database(folder / "new.db", from_two).integer("PRAGMA user_version"), 3);
  Database(folder / "old.db", version(1)).run("INSERT INTO t VALUES(5)");
  EXPECT_THAT(error_of([&] { Database(folder / "old.db", from_two); }), HasSubstr("old.db: has version 1"));
  EXPECT_EQ(Database(folder / "old.db", version(1)).integer("SELECT a FROM t"), 5);
}

TEST(Database, LeavesOtherFilesAlone) {
  const testing::Scratch folder;
  Database(folder / "other.db", {8, std::span(kSteps).first(1)}).run("SELECT 1");
  EXPECT_THAT(error_of([&] { Database(folder / "other.db", version(2)); }), HasSubstr("another kind"));
  write_file(folder / "notes.txt", "These are notes of mine, and no database.");
  EXPECT_THAT(error_of([&] { Database(folder / "notes.txt", version(1)); }), HasSubstr("not a database"));
  EXPECT_EQ(testing::text_of(folder / "notes.txt"), "These are notes of mine, and no database.");
}

}  // namespace
}  // namespace saccade::store
