#include "saccade/library/pipeline/compiler.h"

#include <gmock/gmock.h>

#include "saccade/library/pipeline/drawing.h"
#include "saccade/testing/fixtures.h"

namespace saccade::pipeline {
namespace {

using ::testing::HasSubstr;
using ::testing::UnorderedElementsAre;

Source typed(const std::string& yaml, const std::string& name = "mine") { return {name, name + ".yaml", yaml}; }
Plan planned(const std::vector<Source>& sources, const SourcesByName& available = {}) {
  return PipelineCompiler(available).compile(sources);
}
std::string signature_for(const std::string& yaml) { return planned({typed(yaml)}).features[0].signature; }
std::string refusal_of(const std::string& yaml, const SourcesByName& available = {}) {
  return testing::error_of([&] { planned({typed(yaml)}, available); });
}

std::vector<std::string> step_names(const Plan& plan) {
  std::vector<std::string> names;
  std::ranges::transform(plan.steps, std::back_inserter(names), &PlanStep::name);
  return names;
}

TEST(PipelineCompiler, MergesTheSameOperatorOnTheSameData) {
  const Plan plan = planned({built_in().at("cities"), built_in().at("names"), built_in().at("text"),
                             typed("steps: {sampler: {every: 1s}, read: {use: ocr}, any: {from: read}}")});
  EXPECT_THAT(step_names(plan), UnorderedElementsAre("sampler", "ocr", "speech", "entities", "select", "any"));
  EXPECT_TRUE(plan.residents()[0]);
  EXPECT_THAT(drawing_of(plan), HasSubstr("cities, names, text, mine"));
}

TEST(PipelineCompiler, KeepsApartWhatHasOtherDataOrParameters) {
  const Plan plan = planned({built_in().at("clarity"), typed("steps: {sampler: {every: 2}, clarity:}"),
                             typed("steps: {clarity: {frames: 2}}", "few")});
  EXPECT_THAT(step_names(plan), UnorderedElementsAre("sampler", "clarity", "sampler-2", "clarity-2", "clarity-3"));
}

TEST(PipelineCompiler, SignsWhatAPipelineDoesAndNotHowItIsWritten) {
  const std::string plain = signature_for("steps:\n  clarity:\n  threshold: {from: clarity, least: 0.5}\n");
  EXPECT_EQ(signature_for("\xEF\xBB\xBF"
                          "description: x\r\nsteps:\r\n  sharp: {use: threshold, from: [c], least: .50}\r\n  c: {use: "
                          "Clarity, frames: 8}\r\n"),
            plain);
  EXPECT_NE(signature_for("steps: {clarity: , threshold: {from: clarity, least: 0.6}}"), plain);
  EXPECT_NE(signature_for("steps: {sampler: {lines: 360}, clarity: , threshold: {from: clarity, least: 0.5}}"), plain);
}

TEST(PipelineCompiler, ExpandsAPipelineInsideAnother) {
  const Plan plan = planned({built_in().at("cities"), typed("steps: {cities: , any: {from: cities}}")});
  EXPECT_EQ(plan.steps[plan.features[1].output].inputs, std::vector{plan.features[0].output});
  EXPECT_EQ(signature_for("steps: {text: {ocr.lines: 360}}"), signature_for("steps: {ocr: {lines: 360}}"));
}

TEST(PipelineCompiler, GivesAnInnerPipelineTheOuterSamplerUnlessItHasItsOwn) {
  EXPECT_EQ(signature_for("steps: {sampler: {every: 2}, text:}"), signature_for("steps: {sampler: {every: 2}, ocr:}"));
  EXPECT_THAT(refusal_of("steps: {sampler: {every: 2}, text: {sampler.every: 3}}"), HasSubstr("yields one feature"));
  EXPECT_THAT(refusal_of("steps: {sampler: , said: {pipeline: speech, from: sampler}}"), HasSubstr("takes no frames"));
}

TEST(PipelineCompiler, KeepsToAnInnerPipelinesClasses) {
  EXPECT_THAT(refusal_of("steps: {inner: {pipeline: faces}}"), HasSubstr("'for: [interior, movie, people, portrait]'"));
  EXPECT_EQ(planned({typed("for: portrait\nsteps: {inner: {pipeline: faces}}")}).features[0].classes.size(), 1);
}

TEST(PipelineCompiler, RefusesCyclesAndMismatchesByName) {
  EXPECT_THAT(refusal_of("steps:\n  a: {use: merge, from: b}\n  b: {use: merge, from: a}\n"),
              HasSubstr("cycle: a -> b -> a"));
  EXPECT_THAT(
      refusal_of("steps: {one:}", {{"one", typed("steps: {two:}", "one")}, {"two", typed("steps: {one:}", "two")}}),
      HasSubstr("cycle: one.yaml -> two.yaml -> one.yaml"));
  const std::string mismatch = refusal_of("steps:\n  clarity:\n  entities: {from: clarity}\n");
  EXPECT_THAT(mismatch, HasSubstr("mine.yaml:3"));
  EXPECT_THAT(mismatch, HasSubstr("entities takes text, but 'clarity' gives number"));
}

TEST(PipelineCompiler, NamesOtherMistakes) {
  EXPECT_THAT(refusal_of("steps: {claritty:}"), HasSubstr("clarity"));
  EXPECT_THAT(refusal_of("steps: {clarity: {frame: 2}}"), HasSubstr("frames"));
  EXPECT_THAT(refusal_of("steps: {clarity: {frames: 2.5}}"), HasSubstr("whole number"));
  EXPECT_THAT(refusal_of("steps: {clarity: , layout:}"), HasSubstr("yields one feature"));
  EXPECT_THAT(refusal_of(",steps: {layout:}"), HasSubstr("mine.yaml:1: has a stray comma"));
  EXPECT_THAT(refusal_of("steps: {sampler:}"), HasSubstr("no feature"));
  EXPECT_THAT(refusal_of("steps: {logo:}"), HasSubstr("--set logo.pictures"));
  EXPECT_THAT(refusal_of("for: [animals]\nsteps: {layout:}"), HasSubstr("animal"));
  EXPECT_THAT(refusal_of("version: 2\nsteps: {layout:}"), HasSubstr("later"));
}

TEST(PipelineCompiler, RefusesAGraphThatDoublesAtEachLevel) {
  SourcesByName available{{"p0", typed("steps: {layout:}", "p0")}};
  for (int level = 1; level < 7; ++level) {
    const std::string name = std::format("p{}", level);
    available[name] =
        typed(std::format("steps: {{a: {{use: p{0}}}, b: {{use: p{0}}}, c: {{use: p{0}}}, merge: {{from: [a, b, c]}}}}",
                          level - 1),
              name);
  }
  EXPECT_THAT(refusal_of("steps: {p6:}", available), HasSubstr("limit of 256 steps"));
}

TEST(PipelineCompiler, SurvivesFuzzing) {
  const std::vector<std::string> samples{
      "for: [animal, food]\nsteps:\n  sampler: {every: 2s}\n  objects: {classes: [dog, cat]}\n  any: {from: objects}\n",
      "name: a\nsteps:\n  text: {ocr.lines: 360}\n  layout:\n  select: {from: [text, layout], names: [a, b]}\n"};
  EXPECT_GT(
      testing::fuzz(samples, [](const std::string& yaml) { EXPECT_FALSE(drawing_of(planned({typed(yaml)})).empty()); }),
      0);
}

}  // namespace
}  // namespace saccade::pipeline
