#include "saccade/signs/text_reader.h"

#include <gmock/gmock.h>

#include <future>

#include "saccade/media/video_reader.h"
#include "saccade/testing/fixtures.h"
#include "saccade/testing/picture.h"

namespace saccade::signs {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST(TextReader, FindsNothingInBlankFramesOfAnySize) {
  const TextReader reader({});
  for (const Size size : {Size{1, 1}, {3, 900}, {4000, 2}, {640, 360}, {4096, 2160}}) {
    const Frame frame = testing::Picture(size, {0.5F, 0.5F, 0.5F}).frame();
    EXPECT_THAT(reader.read({&frame, 1}), ElementsAre(IsEmpty()));
  }
  EXPECT_THAT(reader.read({}), IsEmpty());
}

TEST(TextReader, NamesWhatIsWrong) {
  EXPECT_THAT(testing::error_of([] { TextReader({.languages = "eng+elvish"}); }), HasSubstr("elvish"));
  EXPECT_THAT(testing::error_of([] { TextReader({.languages = ""}); }), HasSubstr("no language"));
  EXPECT_THAT(testing::error_of([] { TextReader({.lines = 0}); }), HasSubstr("0 lines"));
  EXPECT_THAT(testing::error_of([] { TextReader({.confidence = 60}); }), HasSubstr("60"));
}

}  // namespace
}  // namespace saccade::signs
