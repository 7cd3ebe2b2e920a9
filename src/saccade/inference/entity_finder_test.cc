#include "saccade/inference/entity_finder.h"

#include <gmock/gmock.h>

#include <format>

namespace saccade::inference {
namespace {

TEST(EntityFinder, FindsNamesInLinesOfAnyCaseAndLength) {
  const Model model = find_model(kDefaultEntityFinder);
  if (!model.installed()) GTEST_SKIP() << "needs 'saccade models pull " << kDefaultEntityFinder << "'";
  std::string long_line = "We left Oslo. ";
  for (int i = 0; i < 60; ++i) long_line += "It rained all day, and we drove on. ";
  const std::vector<std::string> lines{
      "Angela Merkel flew to New York.",   "WELCOME TO LISBON", "", "🙂 From São Paulo to Zürich \xFF",
      long_line + "Then we reached Rome.", "NO PARKING"};
  std::vector<std::string> found;
  for (const Entity& entity : EntityFinder(model, 1).find(lines))
    found.push_back(std::format("{} {} {}", entity.line, entity.kind, entity.text));
  EXPECT_THAT(found, ::testing::ElementsAre("0 person Angela Merkel", "0 place New York", "1 place LISBON",
                                            "3 place São Paulo", "3 place Zürich", "4 place Oslo", "4 place Rome"));
}

}  // namespace
}  // namespace saccade::inference
