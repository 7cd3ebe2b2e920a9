#include "saccade/base/output_guard.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <fstream>

#include "saccade/base/file_identity.h"
#include "saccade/testing/fixtures.h"

namespace saccade {
namespace {

using namespace std::string_literals;
using ::testing::HasSubstr;
using enum FileKind;
using enum Output::Naming;

class Guard : public ::testing::Test {
 protected:
  /// As another program would.
  Path put(const std::string& name, const std::string& bytes) {
    std::ofstream(scratch_ / name) << bytes;
    return scratch_ / name;
  }
  std::string refusal(const Path& name, FileKind kind = kText, Output::Naming naming = kUser) {
    return testing::error_of([&] { guard_.check({scratch_ / name, kind, naming}); });
  }

  const std::string video_ = "\0\0\0\x20"s + "ftypisom";
  testing::Scratch scratch_;
  OutputGuard guard_;
};

TEST_F(Guard, KnowsAnInputByAnyName) {
  const Path input = put("in.txt", "1,2,3");
  create_directory(scratch_ / "sub");
  create_symlink(input, scratch_ / "soft");
  create_hard_link(input, scratch_ / "hard");
  create_directory_symlink(scratch_ / "sub", scratch_ / "sub/again");
  const int descriptor = ::open(input.c_str(), O_WRONLY | O_APPEND);
  guard_.add_input(input);
  for (const std::string& name :
       {"in.txt"s, "soft"s, "hard"s, "sub/again/../in.txt"s, std::format("/dev/fd/{}", descriptor)})
    EXPECT_THAT(refusal(name), HasSubstr("is an input")) << name;
  ::close(descriptor);
  guard_.claim({put("late.txt", "1")});
  EXPECT_THAT(testing::error_of([&] { guard_.add_input(scratch_ / "./late.txt"); }), HasSubstr("is an input"));
}

TEST_F(Guard, GivesAFileToOneOutput) {
  create_symlink(scratch_ / "future.csv", scratch_ / "link.csv");
  guard_.claim({scratch_ / "future.csv"});
  EXPECT_THAT(testing::error_of([&] { guard_.claim({scratch_ / "link.csv"}); }), HasSubstr("two outputs"));
  guard_.claim({"/dev/null"});
  EXPECT_NO_THROW(guard_.claim({"/dev/null"}));
}

TEST_F(Guard, ReplacesANamedFileOnlyWithItsOwnKind) {
  const std::vector<std::tuple<std::string, std::string, FileKind, std::string>> cases{
      {"a.csv", "old", kText, ""},
      {"a.json", "old", kKeypoints, ""},
      {"b.json", "{}", kTrace, ""},
      {"a.html", "<p>", kMarkup, ""},
      {"a.mp4", video_, kVideo, ""},
      {"empty.png", "", kPicture, ""},
      {"c.vtt", "WEBVTT\n\n00:00.000 --> 00:01.000\nShot 1\n", kText, ""},
      {"film.txt", video_, kText, "holds a video"},
      {"b.vtt", "WEBVTT\n\n00:00.000 --> 00:01.000\nHello\n", kText, "holds subtitles"},
      {"saccade.yaml", "cameras:", kText, "holds settings"},
      {"p.json", R"({"format": "saccade-predictor"})", kKeypoints, "holds a predictor"},
      {"thesis.tex", "words", kText, "another kind"},
      {"logo.svg", "<svg>", kMarkup, "another kind"},
      {"model", "\x08\x07\x12\x07pytorch", kText, "holds binary data"},
      {"notes", "words", kVideo, "holds plain text"},
      {"a.info.json", "{}", kTrace, "sidecar"},
      {"a.jpg", "\xFF\xD8\xFF\xE0", kPicture, "sidecar"}};
  for (const auto& [name, bytes, kind, cause] : cases) {
    const std::string said = refusal(put(name, bytes), kind);
    EXPECT_EQ(said.empty(), cause.empty()) << said;
    EXPECT_THAT(said, HasSubstr(cause)) << name;
  }
}

TEST_F(Guard, ReplacesAnUnnamedFileOnlyIfItIsOwnAndUnchanged) {
  for (const Output::Naming naming : {kSaccade, kWildcard}) {
    EXPECT_NE(refusal(put("theirs.mp4", video_), kVideo, naming), "");
    write_file(scratch_ / "own.mp4", video_ + "1");
    EXPECT_EQ(refusal("own.mp4", kVideo, naming), "");
    EXPECT_THAT(refusal("own.mp4", kText, naming), HasSubstr("holds a video"));
    EXPECT_NE(refusal(put("own.mp4", video_ + "2"), kVideo, naming), "");
  }
  create_symlink(scratch_ / "elsewhere", scratch_ / "link.mp4");
  EXPECT_THAT(refusal("link.mp4", kVideo, kSaccade), HasSubstr("is a link"));
  ASSERT_EQ(::mkfifo((scratch_ / "pipe").c_str(), S_IRWXU), 0);
  EXPECT_THAT(refusal("pipe", kText, kSaccade), HasSubstr("is a pipe"));
  EXPECT_EQ(refusal("pipe"), "");
}

TEST_F(Guard, SparesLibrariesDatabasesAndReadOnlyFiles) {
  create_directories(scratch_ / "lib/pipelines");
  guard_.add_library(scratch_ / "lib");
  for (const char* name : {"lib/lock", "lib/pipelines/a.json"}) EXPECT_THAT(refusal(name), HasSubstr("is an input"));
  EXPECT_EQ(refusal("lib/report.csv"), "");
  put("a.db", "SQLite format 3\0"s);
  EXPECT_THAT(refusal("a.db-wal"), HasSubstr("part of a database"));
  permissions(put("kept.csv", "1"), std::filesystem::perms::owner_read);
  EXPECT_THAT(refusal("kept.csv"), HasSubstr("read-only"));
  EXPECT_THAT(testing::error_of([&] { write_file(scratch_ / "kept.csv", "2"); }), HasSubstr("read-only"));
  EXPECT_THAT(refusal("missing/a.csv"), HasSubstr("cannot write"));
}

TEST_F(Guard, WritesOnlyToDescriptorsThatItWasGiven) {
  const Path log = put("log", "old\n");
  for (const int flags : {O_RDONLY, O_WRONLY | O_CLOEXEC, O_WRONLY | O_APPEND}) {
    const int descriptor = ::open(log.c_str(), flags);
    const Path name = std::format("/proc/self/fd/{}", descriptor);
    EXPECT_EQ(refusal(name).empty(), flags == (O_WRONLY | O_APPEND));
    if (refusal(name).empty()) {
      AtomicFile file(name);
      std::ofstream(file.draft()) << "new\n";
      file.commit();
    }
    ::close(descriptor);
  }
  EXPECT_EQ(testing::text_of(log), "old\nnew\n");
}

TEST_F(Guard, AReplacedFileKeepsItsPermissions) {
  const auto rights = std::filesystem::perms(S_IRUSR | S_IWUSR | S_IRGRP);
  permissions(put("a.csv", "old"), rights);
  write_file(scratch_ / "a.csv", "new");
  EXPECT_EQ(status(scratch_ / "a.csv").permissions(), rights);
  EXPECT_TRUE(is_own(scratch_ / "a.csv"));
}

TEST(FileKind, HasANameForAnyBytes) {
  testing::fuzz({"\xEF\xBB\xBF {\"traceEvents\"", "WEBVTT --> ", "\x89PNG", std::string(128, 'a') + "DICM"},
                [](const std::string& bytes) { EXPECT_FALSE(kind_text(kind_of(bytes, "a")).empty()); });
}

}  // namespace
}  // namespace saccade
