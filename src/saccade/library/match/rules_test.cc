#include "saccade/library/match/rules.h"

#include <gmock/gmock.h>

namespace saccade::match {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

Segment piece_of(double query_start, double candidate_start, int seconds, float similarity = 1) {
  Segment segment{{Seconds(query_start), Seconds(query_start + seconds)},
                  {Seconds(candidate_start), Seconds(candidate_start + seconds)}};
  for (int second = 0; second <= seconds; ++second)
    segment.frames.push_back({segment.query.start + second * 1s, segment.candidate.start + second * 1s, similarity});
  return segment;
}

std::vector<std::string_view> rules_for(const std::vector<Segment>& segments, Seconds query, Seconds candidate) {
  std::vector<std::string_view> names;
  for (const Rule& rule : rules()) {
    if (rule.applies({segments, query, candidate})) names.push_back(rule.name);
  }
  return names;
}

TEST(Rules, PassCopiesClipsAndCuts) {
  EXPECT_THAT(rules_for({piece_of(0, 0, 60)}, 60s, 60s), IsEmpty());
  EXPECT_THAT(rules_for({piece_of(0, 0, 6)}, 6s, 60s), IsEmpty());
  EXPECT_THAT(rules_for({piece_of(0, 0, 20), piece_of(20, 35, 25)}, 45s, 60s), IsEmpty());
}

TEST(Rules, NameEachKindOfEdit) {
  EXPECT_THAT(rules_for({piece_of(0, 30, 30), piece_of(30, 0, 30)}, 60s, 60s), ElementsAre("reordered"));
  EXPECT_THAT(rules_for({piece_of(0, 0, 10), piece_of(10, 0, 10)}, 20s, 10s), ElementsAre("looped"));
  EXPECT_THAT(rules_for({piece_of(0, 0, 8), piece_of(55, 85, 5)}, 60s, 90s), ElementsAre("intro"));
  Segment behind = piece_of(0, 0, 60);
  behind.hidden_centre = 0.6;
  EXPECT_THAT(rules_for({behind}, 60s, 60s), ElementsAre("background"));
}

TEST(Rules, CountWhatIsShownTwiceOnce) {
  const std::vector segments{piece_of(0, 0, 10), piece_of(10, 0, 10)};
  EXPECT_DOUBLE_EQ(cover({segments, 20s, 40s}, Side::kQuery), 1);
  EXPECT_DOUBLE_EQ(cover({segments, 20s, 40s}, Side::kCandidate), 0.25);
}

TEST(MixerScore, FallsWithGapsAndWeighsTheEndsMost) {
  const auto score = [](const std::vector<Segment>& segments) { return mixer_score({segments, 10s, 60s}); };
  EXPECT_NEAR(score({piece_of(0, 5, 10, 0.9F)}), 0.9, 1e-6);
  EXPECT_LT(score({piece_of(0, 5, 5), piece_of(5, 30, 5)}), 0.99);
  Segment weak_end = piece_of(0, 5, 10), weak_middle = weak_end;
  weak_end.frames.back().similarity = weak_middle.frames[5].similarity = 0.5F;
  EXPECT_LT(score({weak_end}), score({weak_middle}));
}

}  // namespace
}  // namespace saccade::match
