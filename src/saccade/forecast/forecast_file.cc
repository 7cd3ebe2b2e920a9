#include "saccade/forecast/forecast_file.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "saccade/base/error.h"
#include "saccade/base/text.h"

namespace saccade::forecast {
namespace {

using Json = nlohmann::json;

constexpr const char* kFormat = "saccade-forecast";
constexpr int kVersion = 1;
constexpr size_t kMostBytes = 4 << 20;
constexpr int kDeepest = 8, kMostObjects = 1000;
constexpr double kWidestLog = 50;

/// Keeps files short.
double five_digits(double value) { return *to_number(std::format("{:.5g}", value)); }

Json numbers_json(const std::vector<double>& values) {
  Json list = Json::array();
  for (const double value : values) {
    const double near = five_digits(value);
    list.push_back(near == std::round(near) ? Json(std::llround(near)) : Json(near));
  }
  return list;
}

Json step_json(const Forecaster::StepModel& step, double pace) {
  const auto& [kind, line, level, chain, samples] = step.cost.fit();
  const double scale = std::exp(pace + level.value());
  return {{"kind", CostModel::kKindNames[static_cast<size_t>(kind)]},
          {"samples", samples},
          {"seconds", five_digits(scale * line.intercept)},
          {"seconds_per_size", five_digits(scale * line.slope)},
          {"weight", level.weight()},
          {"sharing", five_digits(step.sharing.value())},
          {"edges", numbers_json(chain.table().edges)},
          {"values", numbers_json(chain.table().values)},
          {"transitions", numbers_json(chain.table().counts)}};
}

double number_in(const Json& value, const char* what, double least, double most) {
  if (!value.is_number() || value < least || value > most)
    throw Error("'{}' takes numbers from {} to {}", what, least, most);
  return value;
}

Forecaster::StepModel step_from(const Json& json) {
  const auto number = [&](const char* key, double least, double most) {
    return number_in(json.at(key), key, least, most);
  };
  const auto numbers = [&](const char* key, double least, double most) {
    std::vector<double> values;
    for (const Json& value : json.at(key)) values.push_back(number_in(value, key, least, most));
    return values;
  };
  const auto* kind = std::ranges::find(CostModel::kKindNames, json.at("kind").get<std::string>());
  if (kind == CostModel::kKindNames.end()) throw Error("'kind' must be constant, markov or ewma+markov");
  MarkovChain::Table table{numbers("edges", -kWidestLog, kWidestLog), numbers("values", -kWidestLog, kWidestLog),
                           numbers("transitions", 0, 1e9)};
  const size_t states = table.values.size();
  if (states > MarkovChain::kMostStates || table.edges.size() + 1 != states || table.counts.size() != states * states ||
      !std::ranges::is_sorted(table.edges))
    throw Error("a step's 'edges', 'values' and 'transitions' do not fit each other");
  return {CostModel({static_cast<CostModel::Kind>(kind - CostModel::kKindNames.begin()),
                     {number("seconds", 1e-30, 1e6), number("seconds_per_size", 0, 1e6)},
                     Ewma(number("weight", 1e-3, 1), 0),
                     MarkovChain(std::move(table)),
                     static_cast<size_t>(number("samples", 0, 1e9))}),
          Ewma(Forecaster::StepModel().sharing.weight(), number("sharing", -0.5, 10))};
}

SwitchTable switch_from(const Json& rows) {
  SwitchTable::Counts counts;
  for (const Json& row : rows) {
    const auto number = [&](size_t column) { return number_in(row.at(column), "switches", 0, 1e9); };
    counts[static_cast<uint32_t>(number(0))] = {number(1), number(2)};
  }
  return SwitchTable(std::move(counts));
}

}  // namespace

std::string forecast_text(const Forecaster& forecaster) {
  std::vector<std::string> steps, switches;
  const auto line = [](const std::string& name, const Json& value) {
    return "  " + Json(name).dump() + ": " + value.dump();
  };
  for (const auto& [name, step] : forecaster.steps) {
    if (step.cost.ready()) steps.push_back(line(name, step_json(step, forecaster.pace.value())));
  }
  for (const auto& [name, table] : forecaster.switches) {
    Json rows = Json::array();
    for (const auto& [state, count] : table.counts()) rows.push_back(numbers_json({1.0 * state, count.on, count.off}));
    switches.push_back(line(name, rows));
  }
  return std::format("{{\"format\": \"{}\", \"version\": {},\n\"steps\": {{\n{}\n}},\n\"switches\": {{\n{}\n}}}}\n",
                     kFormat, kVersion, join(steps, ",\n"), join(switches, ",\n"));
}

Forecaster parse_forecast(std::string_view text, const std::string& name) try {
  int objects = 0;
  const Json json = Json::parse(lower(text), [&](int depth, Json::parse_event_t event, const Json&) {
    if (depth > kDeepest) throw Error("it is nested too deeply");
    if (event == Json::parse_event_t::object_start && ++objects > kMostObjects)
      throw Error("it is over the limit of {} objects", kMostObjects);
    return true;
  });
  if (!json.is_object() || json.value("format", "") != kFormat) throw Error("it is no cost forecast");
  if (json.at("version") != kVersion)
    throw Error("it is of version {}, and this Saccade reads version {}", quote(json.at("version").dump()), kVersion);
  Forecaster forecaster;
  for (const auto& [key, step] : json.at("steps").items()) forecaster.steps[key] = step_from(step);
  for (const auto& [key, rows] : json.at("switches").items()) forecaster.switches[key] = switch_from(rows);
  return forecaster;
} catch (const Error& error) {
  throw Error("{}: {}", name, error.what());
} catch (const Json::exception& error) {
  const std::string_view cause = error.what();
  throw Error("{}: it is no cost forecast:{}", name, cause.substr(cause.find(']') + 1, 160));
}

Forecaster read_forecast(const Path& file) { return parse_forecast(read_file(file, kMostBytes), file.string()); }

}  // namespace saccade::forecast
