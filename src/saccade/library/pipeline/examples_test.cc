#include "saccade/library/pipeline/examples.h"

#include <gmock/gmock.h>

#include "saccade/testing/fixtures.h"

namespace saccade::pipeline {
namespace {

TEST(Examples, AreTheSameHoweverTheTableWasSaved) {
  const Examples expected{{"/top/a, b.jpg", {"cat", "dog"}}, {"/top/c.jpg", {}}};
  for (const char* text :
       {"\"a, b.jpg\",cat,dog\nc.jpg\n", "\uFEFFFile;Label\r\n\"a, b.jpg\"; cat|dog\r\nc.jpg;\r\n;\r\n",
        "sep=;\nname;class\na, b.jpg;cat, dog\nc.jpg;None\n", "a, b.jpg\tcat\nc.jpg\t\na, b.jpg\tdog",
        "note,tags,path\nx,cat;dog,\"a, b.jpg\"\ny,,/top/c.jpg\n"})
    EXPECT_EQ(parse_examples(text, "/top"), expected) << text;
}

TEST(Examples, ThatAreAmbiguousAreRefused) {
  const auto refusal = [](const char* text) { return testing::error_of([&] { parse_examples(text, "/"); }); };
  EXPECT_THAT(refusal("file,kind,colour\na.jpg,cat,red\n"), ::testing::HasSubstr("'label'"));
  EXPECT_THAT(refusal("\"a.jpg,cat\n"), ::testing::HasSubstr("never closed"));
  EXPECT_THAT(refusal("a.jpg,cat\n,dog\n"), ::testing::HasSubstr("names no file"));
}

TEST(Examples, SurviveFuzzing) {
  EXPECT_GT(testing::fuzz({"file,label\n\"a \"\"b\"\".jpg\",cat;dog\r\nc.jpg,\n", "a.jpg\t0.5\n"},
                          [](const std::string& text) { parse_examples(text, "/"); }),
            0);
}

}  // namespace
}  // namespace saccade::pipeline
