#include "saccade/library/pipeline/tuning.h"

#include <gtest/gtest.h>

#include "saccade/library/pipeline/answer.h"

namespace saccade::pipeline {
namespace {

TEST(Tuning, TakesTheCheapestThatIsAsGoodAsTheBest) {
  std::vector<Variant> variants{
      {{}, 0.90, 100ms}, {{}, 0.95, 90ms}, {{}, 0.945, 40ms}, {{}, 0.8, 10ms}, {{}, 1, 1ms, "failed"}};
  EXPECT_EQ(choose_variant(variants, 0, 0.01), 2);
  EXPECT_EQ(choose_variant(variants, 0, 0), 1);
  EXPECT_EQ(choose_variant(variants, 0, 0.2), 3);
  variants = {{{}, 0.9, 100ms}, {{}, 0.9, 95ms}};
  EXPECT_EQ(choose_variant(variants, 0, 0.01), 0);
}

TEST(Tuning, ScoresAnswersAgainstLabels) {
  using enum operators::Type;
  EXPECT_DOUBLE_EQ(agreement(answer_from({"Dog", "cat"}, kTags), answer_from({"dog"}, kTags)), 2.0 / 3);
  EXPECT_EQ(agreement(answer_from({"Happy birthday!"}, kText), answer_from({"birthday", "happy"}, kText)), 1);
  EXPECT_EQ(agreement(answer_from({"2"}, kNumber), 4.0), 0.5);
  EXPECT_EQ(agreement(answer_from({"No"}, kBoolean), {}), 1);
  EXPECT_EQ(agreement(answer_from({"yes"}, kBoolean), false), 0);
  EXPECT_THROW(answer_from({"dog"}, kBoolean), Error);
}

}  // namespace
}  // namespace saccade::pipeline
