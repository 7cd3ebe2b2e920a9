#include "saccade/forecast/forecast_file.h"

#include <gmock/gmock.h>

#include "saccade/testing/fixtures.h"

namespace saccade::forecast {
namespace {

// Every release must read this.
const std::string kVersion1 = R"({"format": "saccade-forecast", "version": 1,
"steps": {"ridges": {"kind": "markov", "samples": 64, "seconds": 0.001, "seconds_per_size": 0.002, "weight": 0.02,
  "sharing": 0.5, "edges": [0], "values": [-0.1, 0.1], "transitions": [1, 30, 2, 30]}},
"switches": {"registered": [[512, 9, 0]]}})";

TEST(ForecastFile, ReadsVersion1) {
  const Forecaster forecaster = parse_forecast(kVersion1, "f");
  EXPECT_NEAR(forecaster.expected(forecaster.steps.at("ridges"), 2, true).count(), 0.005 * std::exp(0.1) * 1.5, 1e-9);
  EXPECT_NEAR(forecaster.switches.at("registered").chance(0), 0.91, 1e-9);
}

TEST(ForecastFile, KeepsWhatWasLearnt) {
  Forecaster learnt;
  Forecaster::StepModel& step = learnt.steps["a \"step\""];
  for (int i = 0; i < 200; ++i) {
    learnt.observe(std::array{Forecaster::Run{&step, 1.0 + i % 7, false, 1ms * (3 + i % 7 + i % 2)}});
    learnt.switches["on"].observe(0, i % 2 == 0);
  }
  learnt.train();
  const std::string text = forecast_text(learnt);
  const Forecaster read = parse_forecast(text, "f");
  EXPECT_EQ(forecast_text(read), text);
  EXPECT_NEAR(read.steps.at("a \"step\"").cost.quantile(0.5, 4) / step.cost.quantile(0.5, 4),
              std::exp(learnt.pace.value()), 1e-3);
}

TEST(ForecastFile, NamesWhatIsWrong) {
  const auto error = [](const std::string& from, const std::string& to) {
    return testing::error_of(
        [&] { parse_forecast(std::string(kVersion1).replace(kVersion1.find(from), from.size(), to), "f"); });
  };
  EXPECT_THAT(error("\"version\": 1", "\"version\": 2"), ::testing::HasSubstr("reads version 1"));
  EXPECT_THAT(error("[1, 30,", "[30,"), ::testing::HasSubstr("do not fit"));
  EXPECT_THAT(error("0.002", "-1"), ::testing::HasSubstr("seconds_per_size"));
  EXPECT_THAT(error("[0]", std::string(100'000, '[')), ::testing::HasSubstr("nested too deeply"));
}

TEST(ForecastFile, WhatSurvivesFuzzingGivesFiniteForecasts) {
  const int accepted = testing::fuzz({kVersion1}, [](const std::string& text) {
    Forecaster forecaster = parse_forecast(text, "f");
    for (auto& [name, step] : forecaster.steps) {
      forecaster.observe(std::array{Forecaster::Run{&step, 1, true, 1ms}});
      EXPECT_TRUE(std::isfinite(forecaster.expected(step, 1, true).count()));
    }
  });
  EXPECT_GT(accepted, 0);
}

}  // namespace
}  // namespace saccade::forecast
