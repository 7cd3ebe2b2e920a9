#include "saccade/forecast/cost_model.h"

#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "saccade/forecast/forecaster.h"

namespace saccade::forecast {
namespace {

using enum CostModel::Kind;

/// Costs whose logarithm keeps `memory` of its last value.
auto wandering(uint32_t seed, double memory) {
  return [random = std::mt19937(seed), memory, value = 0.0]() mutable {
    return 5 * std::exp(value = memory * value + std::normal_distribution(0.0, 0.05)(random));
  };
}

CostModel taught(const std::function<double()>& next) {
  CostModel model;
  for (int i = 0; i < 2048; ++i) model.observe({next()});
  return model;
}

TEST(CostModel, TheAutocorrelationChoosesItsKind) {
  for (uint32_t seed = 0; seed < 5; ++seed) {
    EXPECT_EQ(taught(wandering(seed, 0)).fit().kind, kConstant) << seed;
    EXPECT_EQ(taught(wandering(seed, 0.5)).fit().kind, kMarkov) << seed;
    EXPECT_EQ(taught(wandering(seed, 0.99)).fit().kind, kDrifting) << seed;
  }
}

TEST(CostModel, ForeseesARhythmThatAnAverageCannot) {
  auto next = [noise = wandering(1, 0), turn = 0]() mutable { return noise() * std::array{1, 3, 2}[turn++ % 3]; };
  CostModel model = taught(std::ref(next));
  double error = 0;
  for (int i = 0; i < 300; ++i) {
    const double cost = next();
    error += std::abs(model.expected() / cost - 1) / 300;
    model.observe({cost});
  }
  EXPECT_LT(error, 0.2) << "an average is off by 0.4";
}

TEST(CostModel, HasTwiceMaxOverSigmaStatesOfEqualPopulation) {
  std::mt19937 random(1);
  double value = 1;
  // Uniform from 1 to 3: max / sigma is 5.2.
  const CostModel model =
      taught([&] { return value = random() % 2 == 0 ? value : std::uniform_real_distribution(1.0, 3.0)(random); });
  const MarkovChain& chain = model.fit().chain;
  ASSERT_EQ(chain.states(), 10U);
  for (size_t state = 0; state < chain.states(); ++state) {
    const auto row = chain.table().counts.begin() + state * chain.states();
    EXPECT_NEAR(std::reduce(row, row + chain.states()), 205, 2);
  }
}

TEST(CostModel, LearnsALineInTheSize) {
  CostModel model;
  auto noise = wandering(2, 0);
  for (int i = 0; i < 512; ++i) model.observe({noise() / 5 * (20 + 0.07 * (i % 50 * 20)), i % 50 * 20.0});
  EXPECT_NEAR(model.expected(0), 20, 2);
  EXPECT_NEAR(model.expected(2000), 160, 10);
}

TEST(CostModel, ShrugsOffOneStallAndFollowsALastingChange) {
  CostModel model = taught(wandering(3, 0));
  model.observe({5000});
  EXPECT_NEAR(model.expected(), 5, 0.2);
  for (int i = 0; i < 300; ++i) model.observe({10});
  EXPECT_NEAR(model.expected(), 10, 0.2);
}

TEST(CostModel, CopesWithCostsThatNeverVaryOrAreNothing) {
  EXPECT_NEAR(taught([] { return 2.0; }).expected(), 2, 1e-9);
  EXPECT_NEAR(taught([] { return 0.0; }).quantile(0.9), 0, 1e-6);
}

TEST(SwitchTable, LearnsRhythmsAndWhatOtherSwitchesTell) {
  SwitchTable rhythm, echo;
  std::mt19937 random(1);
  for (int i = 0; i < 300; ++i) {
    const Scenario other = random() % 2;
    if (i >= 200) {
      EXPECT_EQ(rhythm.chance(0) > 0.5, i % 5 == 0);
      EXPECT_EQ(echo.chance(other) > 0.5, other == 1);
    }
    rhythm.observe(0, i % 5 == 0);
    echo.observe(other, other == 1);
  }
}

TEST(Forecaster, CarriesAStepThatHasNotRunToASlowerMachine) {
  Forecaster forecaster;
  Forecaster::StepModel& often = forecaster.steps["often"] = {CostModel({kConstant, {0.001}, Ewma(0.02, 0)})};
  const Forecaster::StepModel& seldom = forecaster.steps["seldom"] = {CostModel({kConstant, {0.01}, Ewma(0.02, 0)})};
  for (int i = 0; i < 3; ++i) forecaster.observe(std::array{Forecaster::Run{.step = &often, .took = 3ms}});
  EXPECT_NEAR(forecaster.expected(seldom, 0, false) / 1ms, 30, 0.5);
}

}  // namespace
}  // namespace saccade::forecast
