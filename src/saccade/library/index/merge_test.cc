#include "saccade/library/index/merge.h"

#include <sys/resource.h>

#include <csignal>
#include <future>

#include "saccade/library/index/base_writer.h"
#include "saccade/testing/index_fixture.h"

namespace saccade::index {
namespace {

class Merge : public ShelfFixture {
 protected:
  Coverage coverage() { return BaseReader(testing::text_of(spec.base), spec).coverage(); }
};

/// For its lifetime, a write past `bytes` fails, as on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

TEST_F(Merge, KeepsTheCentroidsUntilTheyAreOutgrown) {
  grow_a_base();
  grow_a_base(kLeastRowsForBase);
  EXPECT_EQ(coverage().trained_at, kLeastRowsForBase);
  grow_a_base(2 * kLeastRowsForBase);
  EXPECT_EQ(coverage().trained_at, 4 * kLeastRowsForBase);
  expect_true_answers();
}

TEST_F(Merge, RemovesTheBaseOfATableThatHasShrunk) {
  grow_a_base();
  remove({1, 2, 3});
  EXPECT_TRUE(index.merge());
  EXPECT_FALSE(std::filesystem::exists(spec.base));
  expect_true_answers();
}

TEST_F(Merge, ChangesNothingWhenStopped) {
  StopFlag stop;
  stop.request();
  add_random(kLeastRowsForBase);
  EXPECT_FALSE(index.merge(&stop));
  EXPECT_FALSE(std::filesystem::exists(spec.base));

  grow_a_base(0);
  add_random(100);
  EXPECT_FALSE(index.merge(&stop));
  EXPECT_THAT(index.status(true), ::testing::FieldsAre(kLeastRowsForBase, 100, false, ""));
  expect_true_answers();
}

TEST_F(Merge, YieldsToAnotherAndClearsUpAfterOneThatDied) {
  add_random(kLeastRowsForBase);
  {
    const FileLock other(spec.base.string() + ".lock", "");
    write_file(draft_of(spec.base), "half a base");
    EXPECT_FALSE(index.merge());
    EXPECT_EQ(testing::text_of(draft_of(spec.base)), "half a base");
  }
  grow_a_base(0);
  EXPECT_FALSE(std::filesystem::exists(draft_of(spec.base)));
}

TEST_F(Merge, LosesNothingToTwoMergersBesideAWriter) {
  grow_a_base();
  std::atomic<int> merges = 0;
  const auto keep_merging = [&] {
    store::Database reading(scratch / "db");
    VectorIndex merger(reading, spec);
    while (merges < 12) {
      if (merger.merge()) ++merges;
      std::this_thread::sleep_for(1ms);
    }
  };
  auto first = std::async(std::launch::async, keep_merging);
  auto second = std::async(std::launch::async, keep_merging);
  for (int row = 0; row < 200; ++row) {
    const int64_t id = add(random_unit());
    EXPECT_THAT(found(stored[id], 1), ::testing::ElementsAre(id));
    EXPECT_THAT(found(stored[id - 10], 1), ::testing::ElementsAre(id - 10));
  }
  first.get();
  second.get();
  const auto status = index.status(true);
  EXPECT_EQ(status.problem, "");
  EXPECT_EQ(status.in_base + status.in_log, std::ssize(stored));
}

TEST_F(Merge, LeavesTheOldBaseWhenItCannotWrite) {
  grow_a_base();
  const std::string before = testing::text_of(spec.base);
  add_random(100);
  const std::string error = testing::error_of([&] {
    const FileSizeLimit limit(before.size());
    index.merge();
  });
  EXPECT_THAT(error, ::testing::HasSubstr("base: cannot write"));
  EXPECT_TRUE(testing::text_of(spec.base) == before);
  EXPECT_FALSE(std::filesystem::exists(draft_of(spec.base)));
  expect_true_answers();
  grow_a_base(0);
}

}  // namespace
}  // namespace saccade::index
