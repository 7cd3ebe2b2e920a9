#include "saccade/library/operators/gazetteer.h"

#include <gmock/gmock.h>

#include "saccade/testing/fixtures.h"

namespace saccade::operators {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(Gazetteer, FindsWholeWordsWhateverTheirCaseAndAccents) {
  const Gazetteer list("\xEF\xBB\xBF# cities\r\nSão Paulo\r\nYork\r\nNew York | NYC\r\n!New Jersey\r\nJersey\r\n");
  EXPECT_THAT(list.within("From SAO-PAULO to new york, nyc and York."),
              ElementsAre("São Paulo", "New York", "New York", "York"));
  EXPECT_THAT(list.within("Yorkshire cities and New Jersey"), IsEmpty());
}

TEST(Gazetteer, TakesQuotedNamesAndRefusesTables) {
  EXPECT_THAT(Gazetteer("\"Paris,Texas\"\nRome, Italy").within("Paris; Paris, Texas"), ElementsAre("Paris,Texas"));
  EXPECT_THAT(testing::error_of([] { Gazetteer("Paris,France"); }), ::testing::HasSubstr("table"));
  EXPECT_THAT(Gazetteer(std::vector<std::string>{"#welcome"}).within("Welcome!"), ElementsAre("#welcome"));
}

TEST(Gazetteer, ForgivesOneLetterOnlyInLongNames) {
  const Gazetteer& cities = Gazetteer::cities();
  EXPECT_THAT(cities.spelt_like("Amsterdan"), ElementsAre("Amsterdam"));
  EXPECT_THAT(cities.spelt_like("Pariz"), IsEmpty());
  EXPECT_THAT(cities.spelt_like("Germany"), IsEmpty());
}

TEST(Gazetteer, SurvivesFuzzing) {
  EXPECT_GT(testing::fuzz({"Köln | Cologne\n!New Jersey\n# none\nJersey\n"},
                          [](const std::string& text) { EXPECT_LE(Gazetteer(text).within(text).size(), text.size()); }),
            0);
}

}  // namespace
}  // namespace saccade::operators
