#include "saccade/library/pipeline/runner.h"

#include <gmock/gmock.h>

namespace saccade::pipeline {
namespace {

using operators::Input;
using operators::Value;
using ::testing::ElementsAre;

/// Its settings say what it gives, and how many of its runs fail first. It tags a file with its name otherwise.
const operators::Kind kScripted{.name = "scripted",
                                .make = [](const operators::Settings& settings, const Context&,
                                           const operators::InferenceClient&) -> operators::Work {
                                  return [settings,
                                          runs = std::make_shared<std::atomic<int>>()](const Input& input) -> Value {
                                    if (settings.contains("unavailable")) throw operators::Unavailable("no model");
                                    if (settings.contains("failures") && ++*runs <= settings.whole("failures"))
                                      throw Error("it broke");
                                    return Mentions{{input.file.string()}};
                                  };
                                }};

class ScriptedPlan : public ::testing::Test {
 protected:
  size_t step(std::vector<size_t> inputs, operators::Settings settings = {}) {
    const std::string name = std::format("step{}", plan_.steps.size());
    plan_.steps.push_back({name, &kScripted, std::move(settings), std::move(inputs), name});
    return plan_.steps.size() - 1;
  }
  void feature(size_t output, std::set<std::string> classes = {}) {
    plan_.features.push_back({.output = output, .classes = std::move(classes)});
  }

  /// Gives each step's runs.
  std::vector<int> run(const std::vector<std::string>& files) {
    Job job{.plan = plan_};
    for (const std::string& file : files) job.files.push_back({{.path = file}});
    job.receive = [&](Item& item) {
      for (size_t index = 0; index < plan_.features.size(); ++index)
        states_[item.copies[0].path].push_back(item.feature_result(plan_, index).state);
    };
    stats_ = Runner({.threads = 3}).run(job);
    std::vector<int> runs;
    std::ranges::transform(stats_.steps, std::back_inserter(runs), &RunStats::StepStats::runs);
    return runs;
  }

  Plan plan_;
  RunStats stats_;
  std::map<std::string, std::vector<FeatureResult::State>> states_;
};

TEST_F(ScriptedPlan, RunsASharedStepOnceAndTheRestByClass) {
  const size_t shared = step({});
  plan_.gate = step({shared});
  feature(step({shared}), {"animal"});
  feature(step({shared}));
  EXPECT_THAT(run({"animal", "food", "plant"}), ElementsAre(3, 3, 1, 3));
  EXPECT_THAT(states_["animal"], ElementsAre(FeatureResult::kMade, FeatureResult::kMade));
  EXPECT_THAT(states_["food"], ElementsAre(FeatureResult::kSkipped, FeatureResult::kMade));
}

TEST_F(ScriptedPlan, TriesAStepThreeTimesAndThenGivesUpOnlyWhatNeedsIt) {
  feature(step({}, {{{"failures", {"2"}}}}));
  feature(step({step({}, {{{"failures", {"3"}}}})}));
  EXPECT_THAT(run({"a"}), ElementsAre(3, 3, 0));
  EXPECT_THAT(states_["a"], ElementsAre(FeatureResult::kMade, FeatureResult::kFailed));
}

TEST_F(ScriptedPlan, BlamesNoFileForAMissingModel) {
  feature(step({}, {{{"unavailable", {}}}}));
  feature(step({}));
  EXPECT_THAT(run({"a", "b"}), ElementsAre(0, 2));
  EXPECT_THAT(states_["b"], ElementsAre(FeatureResult::kPending, FeatureResult::kMade));
  EXPECT_THAT(stats_.unavailable, ElementsAre("step0 cannot run: no model"));
}

}  // namespace
}  // namespace saccade::pipeline
