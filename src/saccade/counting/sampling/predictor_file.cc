#include "saccade/counting/sampling/predictor_file.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "saccade/base/error.h"
#include "saccade/base/printable.h"
#include "saccade/base/text.h"

namespace saccade::sampling {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kFormat = "saccade-predictor";
constexpr int kVersion = 1;
constexpr size_t kLargestFile = size_t{16} << 20U;
constexpr float kLargestWeight = 1e6F;

constexpr std::string_view kCountPredictor =
#include "count_predictor.json.inc"
    ;
constexpr std::string_view kPosePredictor =
#include "pose_predictor.json.inc"
    ;

std::string row_text(const std::vector<float>& row) {
  std::vector<std::string> numbers;
  numbers.reserve(row.size());
  // Adding zero turns -0 into 0, as some JSON tools would.
  for (const float value : row) numbers.push_back(std::format("{:.4f}", std::round(value * 1e4) / 1e4 + 0.0));
  return "[" + join(numbers, ",") + "]";
}

std::string layer_text(const Layer& layer) {
  std::vector<std::string> rows;
  std::ranges::transform(layer, std::back_inserter(rows), row_text);
  return "[\n" + join(rows, ",\n") + "]";
}

/// All that the checksum covers. It is made from the values, so a file may be laid out anew.
std::string body_text(const Predictor& predictor) {
  std::vector<std::string> frontier;
  std::ranges::transform(predictor.frontier, std::back_inserter(frontier), &Configuration::text);
  return std::format(
      "\"task\": \"{}\",\n\"grid\": \"{}\",\n\"frontier\": [\"{}\"],\n\"range_means\": {},\n\"hidden\": "
      "{},\n\"heads\": {}",
      task_name(predictor.task), predictor.grid.text(), join(frontier, "\",\""), row_text(predictor.range_means),
      layer_text(predictor.hidden), layer_text(predictor.heads));
}

bool is_row(const std::vector<float>& row, size_t length) {
  return row.size() == length && std::ranges::all_of(row, [](float value) { return std::abs(value) < kLargestWeight; });
}

bool is_layer(const Layer& layer, size_t inputs) {
  return !layer.empty() && std::ranges::all_of(layer, [&](const auto& row) { return is_row(row, inputs + 1); });
}

Predictor read_body(const Json& json) {
  const std::string task = json.at("task").get<std::string>();
  if (task != "count" && task != "pose") throw Error("its task is {}", quote(task));
  Predictor predictor{.task = task == "pose" ? Task::kPose : Task::kCount,
                      .grid = Grid::parse(json.at("grid").get<std::string>()),
                      .hidden = json.at("hidden").get<Layer>(),
                      .heads = json.at("heads").get<Layer>(),
                      .range_means = json.at("range_means").get<std::vector<float>>(),
                      .trained_on = json.at("trained_on").get<std::vector<std::string>>()};
  for (const std::string& text : json.at("frontier").get<std::vector<std::string>>())
    predictor.frontier.push_back(Configuration::parse(text));
  if (!is_layer(predictor.hidden, Features().size()) || !is_layer(predictor.heads, predictor.hidden.size()) ||
      !is_row(predictor.range_means, kRanges) || predictor.heads.size() != predictor.grid.size() * kRanges) {
    throw Error("its weights do not fit its grid");
  }
  if (json.at("sha256").get<std::string>() != sha256(body_text(predictor))) throw Error("its checksum is wrong");
  return predictor;
}

}  // namespace

std::string predictor_text(const Predictor& predictor) {
  const std::string body = body_text(predictor);
  std::vector<std::string> videos;
  std::ranges::transform(predictor.trained_on, std::back_inserter(videos), escape_bad_utf8);
  return std::format("{{\"format\": \"{}\",\n\"version\": {},\n\"trained_on\": {},\n\"sha256\": \"{}\",\n{}}}\n",
                     kFormat, kVersion, Json(videos).dump(), sha256(body), body);
}

Predictor parse_predictor(std::string_view text, const std::string& origin) {
  const auto damaged = [&](std::string_view cause) {
    return Error("{}: is damaged or is no predictor: {}. 'saccade train' makes one", origin, cause);
  };
  const Json json = Json::parse(lower(text), nullptr, false);
  if (!json.is_object()) throw damaged("it is not one whole JSON object");
  if (!json.contains("format") || json["format"] != kFormat || !json.contains("version") ||
      !json["version"].is_number()) {
    throw damaged("it does not state the format and version of one");
  }
  if (json["version"] != kVersion) {
    throw Error("{}: is a predictor of version {}, and this Saccade reads version {}", origin, json["version"].dump(),
                kVersion);
  }
  try {
    return read_body(json);
  } catch (const Json::exception&) {
    throw damaged("a key is missing or holds the wrong kind of value");
  } catch (const Error& error) {
    throw damaged(error.what());
  }
}

Predictor load_predictor(const Path& file, Task task, const std::optional<Grid>& grid) {
  const std::string origin = file.empty() ? "the built-in predictor" : file.string();
  Predictor predictor = file.empty() ? parse_predictor(task == Task::kCount ? kCountPredictor : kPosePredictor, origin)
                                     : parse_predictor(read_file(file, kLargestFile), origin);
  if (predictor.task != task) {
    throw Error("{}: was trained for {}, not for {}", origin, task_name(predictor.task), task_name(task));
  }
  if (grid && !predictor.grid.includes(*grid)) {
    throw Error(
        "{}: was made for another grid, {}. Use a part of that, or make a predictor with 'saccade train --grid {}'",
        origin, predictor.grid.text(), grid->text());
  }
  return predictor;
}

}  // namespace saccade::sampling
