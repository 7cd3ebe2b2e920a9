#include <gmock/gmock.h>

#include "saccade/library/results.h"
#include "saccade/testing/fixtures.h"

namespace saccade::library {
namespace {

using ::testing::ElementsAre;

/// A library whose files hold nothing, and whose links are given.
class Linked : public ::testing::Test {
 protected:
  static Library open_new(const Path& folder) {
    Library::create(folder, "");
    return Library(folder);
  }

  /// Resources are numbered from 1, and each one's file is named for it.
  void add_resources(int count) {
    for (int index = 0; index < count; ++index) {
      const int64_t id = database_.integer("INSERT INTO resources VALUES (NULL, 1, 0, 100, 0) RETURNING id");
      const Path path = resolved(scratch_ / std::to_string(id));
      write_file(path, std::to_string(id));
      write_location(database_,
                     {0, id, path, path.parent_path(), mount_of(path), *facts_of(path), sampled_digest(path)});
    }
  }

  void link(int64_t a, int64_t b, double similarity, double cover_of_a = 1, double cover_of_b = 1) {
    const Hit hit{{b},
                  {{{{0s, cover_of_a * 100s}, {0s, cover_of_b * 100s}}},
                   similarity,
                   cover_of_a,
                   cover_of_b,
                   {},
                   false,
                   std::min(cover_of_a, cover_of_b) >= 0.9}};
    write_edges(database_, a, {&hit, 1});
  }

  void publish(int64_t id, double date, double likes, const std::string& uploader, double clarity = 360) {
    write_fields(database_, {.location = id},
                 {{"date", {date}},
                  {"likes", {likes}},
                  {"uploader", {uploader}},
                  {"page", {uploader + "/" + std::to_string(date)}},
                  {"clarity", {clarity}}});
  }

  std::vector<int64_t> group_of(int64_t resource, std::optional<TimeSpan> part = {}) {
    std::vector<int64_t> ids;
    for (const Comparable& member : comparables_of(database_, resource, part)) ids.push_back(member.resource);
    return ids;
  }

  std::vector<std::vector<int64_t>> duplicates() {
    std::vector<std::vector<int64_t>> groups;
    for (const DuplicateGroup& group : find_duplicates(library_).groups) {
      groups.emplace_back();
      for (const Entry& file : group.files) groups.back().push_back(file.location.id);
    }
    return groups;
  }

  testing::Scratch scratch_;
  Library library_ = open_new(scratch_ / "library");
  store::Database& database_ = library_.database();
};

TEST_F(Linked, ScoresMultiplyAlongThePath) {
  add_resources(5);
  for (int id = 1; id < 5; ++id) link(id, id + 1, 0.8);
  EXPECT_THAT(group_of(1), ElementsAre(1, 2, 3, 4));
  EXPECT_NEAR(comparables_of(database_, 1).back().score, 0.512, 1e-9);
}

TEST_F(Linked, TheBestTenAreTaken) {
  add_resources(15);
  for (int id = 2; id <= 15; ++id) link(1, id, 0.8 + id / 100.0);
  EXPECT_THAT(group_of(1), ElementsAre(1, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6));
}

TEST_F(Linked, AClipLeadsToItsFilmButNotTheOtherWay) {
  add_resources(3);
  link(1, 2, 1, 1, 0.1);
  link(3, 2, 1, 1, 0.6);
  EXPECT_THAT(group_of(1), ElementsAre(1, 2, 3));
  EXPECT_THAT(group_of(2), ElementsAre(2, 3));
  EXPECT_THAT(group_of(2, TimeSpan{80s, 90s}), ElementsAre(2));
}

TEST_F(Linked, FieldsAreMergedEachInItsWay) {
  add_resources(4);
  for (int id = 1; id < 4; ++id) link(id, id + 1, 0.95);
  publish(1, 3e8, 5, "c");
  publish(2, 2e8, 70, "b", 1080);
  publish(3, 1e8, 100, "a");
  publish(4, 1e8, 100, "a");  // the same page, downloaded twice
  const Aggregate all = aggregate(database_, entries_of(database_, 1).front(), NotSamePairs(database_));
  EXPECT_EQ(all.likes, 175);
  EXPECT_EQ(all.clarity, 1080);
  EXPECT_EQ(all.origin.location.id, 3);
  for (const bool aggregation : {true, false}) {
    const std::vector<Plagiarism> pairs = find_plagiarism(library_, aggregation);
    ASSERT_EQ(pairs.size(), 2);
    const auto last = std::ranges::find(pairs, 1, [](const Plagiarism& pair) { return pair.copy.location.id; });
    EXPECT_EQ(last->original.location.id, aggregation ? 3 : 2);
  }
}

TEST_F(Linked, CopiesOfCopiesAreOneGroupButEverLaterCutsAreNot) {
  add_resources(8);
  for (int id = 1; id < 4; ++id) link(id, id + 1, 0.9, 0.99, 0.99);
  for (int id = 5; id < 8; ++id) link(id, id + 1, 0.9, 0.91, 0.91);
  publish(3, 1e8, 0, "a", 1080);
  EXPECT_THAT(duplicates(),
              ::testing::UnorderedElementsAre(ElementsAre(3, 1, 2, 4), ElementsAre(5, 6), ElementsAre(7, 8)));
}

TEST_F(Linked, AMarkedPairIsNeverInOneGroup) {
  add_resources(3);
  link(1, 2, 1);
  link(2, 3, 1);
  mark_not_same(library_, scratch_ / "3", scratch_ / "1");
  EXPECT_THAT(duplicates(), ElementsAre(ElementsAre(1, 2)));
  mark_not_same(library_, scratch_ / "1", scratch_ / "3", false);
  EXPECT_THAT(duplicates(), ElementsAre(ElementsAre(1, 2, 3)));
}

TEST_F(Linked, ForgettingAFileLeavesNothingOfIt) {
  add_resources(2);
  link(1, 2, 1);
  write_fields(database_, {.location = 1}, {{"tags", {Tags{"sea", "sun"}}}});
  write_fields(database_, {.resource = 1}, {{"objects", {Tags{"boat"}}}});
  write_fields(database_, {.location = 2}, {{"tags", {Tags{"sea"}}}});
  EXPECT_THAT(locations_tagged(database_, {"sea", "boat"}), ElementsAre(1));
  EXPECT_EQ(remove_files(library_, {scratch_ / "1"}, false), 1);
  for (const auto& [table, rows] : {std::pair("resources", 1), {"edges", 0}, {"fields", 1}, {"tags", 1}})
    EXPECT_EQ(database_.integer(std::format("SELECT count(*) FROM {}", table)), rows) << table;
}

// The sample was made by `add` from the film below, a smaller copy of it, and a sidecar. Its files are gone.
TEST(StoredLibrary, Version2StillOpensAndFindsACopy) {
  const testing::Scratch scratch;
  create_directory(scratch / "library");
  copy_file(Path(SACCADE_SAMPLE_LIBRARY), scratch / "library/library.db");
  Library library(scratch / "library");
  const CheckReport report = check(library);
  EXPECT_EQ(report.files, 2);
  EXPECT_TRUE(report.mended.empty() && report.faults.empty());

  const Path clip = testing::ffmpeg(
      "-f lavfi -i mandelbrot=s=160x120:r=12:start_scale=0.05:end_pts=200 -ss 3 -t 3 -q:v 3", scratch / "clip.avi");
  const output::Json found = json_of(search(library, clip, {.tags = {"fractal"}}));
  ASSERT_EQ(found["matches"].size(), 1);
  EXPECT_NEAR(found["matches"][0]["start"].get<double>(), 3, 0.4);
  EXPECT_EQ(found["matches"][0]["group"]["files"], 2);
  EXPECT_EQ(found["first_seen"], "2024-01-31T00:00:00Z");
}

}  // namespace
}  // namespace saccade::library
