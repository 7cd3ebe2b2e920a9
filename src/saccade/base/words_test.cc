#include "saccade/base/words.h"

#include <gtest/gtest.h>

namespace saccade {
namespace {

TEST(Words, IgnoreCaseAccentsAndPunctuation) {
  EXPECT_EQ(plain_words(" SÃO-Paulo,\tZu\u0308rich's \"Łódź\" İzmir ﬁn Straße 42!"),
            "sao paulo zurich s lodz izmir fin strasse 42");
  EXPECT_EQ(plain_words("?! \xFF"), "");
}

TEST(Words, AreLettersWhereThereAreNoSpaces) { EXPECT_EQ(plain_words("in東京へgo Москва"), "in 東 京 へ go москва"); }

TEST(EditDistance, CountsEachChange) {
  EXPECT_EQ(edit_distance("kitten", "sitting"), 3);
  EXPECT_EQ(edit_distance("", "ab"), 2);
}

}  // namespace
}  // namespace saccade
