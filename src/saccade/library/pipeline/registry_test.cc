#include "saccade/library/pipeline/registry.h"

#include <gmock/gmock.h>

#include "saccade/library/pipeline/compiler.h"
#include "saccade/library/pipeline/publishing.h"
#include "saccade/library/pipeline/stored_results.h"
#include "saccade/library/text_search.h"
#include "saccade/testing/fixtures.h"

namespace saccade::pipeline {
namespace {

// The sample has one video captioned "Roadworks until Friday", and two versions of `text`.
TEST(StoredPipelines, Version2StillOpensWithItsVersionsFeaturesAndResults) {
  const testing::Scratch scratch;
  create_directory(scratch / "library");
  copy_file(Path(SACCADE_SAMPLE_PIPELINES), scratch / "library/library.db");
  library::Library library(scratch / "library");
  EXPECT_EQ(library::locations_saying(library.database(), "until friday").size(), 1);

  const Version latest = Registry(library).find("text", Version::State::kPublished).value();
  EXPECT_EQ(latest.number, 2);
  EXPECT_THAT(latest.source.overrides.at("ocr.lines").values, ::testing::ElementsAre("360"));
  EXPECT_EQ(latest.profile.at("files"), 1);

  const Version first = roll_back(library, "text", std::nullopt);
  const Plan plan = PipelineCompiler({}).compile({&first.source, 1});
  Item item = Item::of(plan, contents_of(library.database()).at(0));
  recall_results(library.database(), plan, item);
  const FeatureResult feature_result = item.feature_result(plan, 0);
  ASSERT_EQ(feature_result.state, FeatureResult::kMade);
  EXPECT_EQ(std::get<Mentions>(*feature_result.value).at(0).text, "Roadworks until Friday");
}

}  // namespace
}  // namespace saccade::pipeline
