#include "saccade/base/files.h"

#include <gmock/gmock.h>

#include "saccade/testing/fixtures.h"

namespace saccade {
namespace {

using testing::error_of;
using ::testing::HasSubstr;
using testing::text_of;

TEST(AtomicFile, ReplacesOnlyOnCommit) {
  const testing::Scratch scratch;
  write_file(scratch / "out", "old");
  {
    AtomicFile abandoned(scratch / "out");
    abandoned.write("half");
  }
  EXPECT_EQ(text_of(scratch / "out"), "old");
  EXPECT_EQ(scratch.file_count(), 1U);
  write_file(scratch / "out", "new");
  EXPECT_EQ(text_of(scratch / "out"), "new");
}

TEST(AtomicFile, WritesThroughLinks) {
  const testing::Scratch scratch;
  write_file(scratch / "real", "old");
  std::filesystem::create_symlink("real", scratch / "link");
  write_file(scratch / "link", "new");
  EXPECT_EQ(text_of(scratch / "real"), "new");
  EXPECT_TRUE(same_file(scratch / "link", scratch / "real"));
  EXPECT_TRUE(same_file(scratch / "absent", scratch / "./absent"));
  EXPECT_FALSE(same_file(scratch / "absent", scratch / "real"));
}

TEST(AtomicFile, ReportsAMissingFolderAndAFullDisk) {
  const testing::Scratch scratch;
  EXPECT_THAT(error_of([&] { AtomicFile(scratch / "no/out"); }), HasSubstr("no/out: cannot write"));
  EXPECT_THAT(error_of([] { write_file("/dev/full", "x"); }), HasSubstr("No space left"));
}

TEST(Files, RefusesWhatIsTooLargeOrNoFile) {
  const testing::Scratch scratch;
  EXPECT_THAT(error_of([] { read_file("/dev/zero", 1U << 20U); }), HasSubstr("limit of 1 MB"));
  EXPECT_THAT(error_of([&] { read_file(scratch / "", 10); }), HasSubstr("directory"));
}

TEST(Files, HashesAsPublished) {
  EXPECT_EQ(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

}  // namespace
}  // namespace saccade
