#include "saccade/library/pipeline/stored_results.h"

namespace saccade::pipeline {

using operators::Value;
using output::Json;

std::string packed(const Value& value) {
  Json json;
  if (const auto* mentions = std::get_if<Mentions>(&value)) {
    json = Json::array();
    for (const auto& [text, kind, score, span] : *mentions)
      json.push_back({text, kind, score, span.start.count(), span.end.count()});
  } else if (const auto* number = std::get_if<double>(&value)) {
    json = *number;
  } else if (const auto* truth = std::get_if<bool>(&value)) {
    json = *truth;
  } else if (const auto* vector = std::get_if<std::vector<float>>(&value)) {
    json = *vector;
  }
  std::string bytes;
  Json::to_msgpack(json, bytes);
  return bytes;
}

std::shared_ptr<const Value> unpacked(const std::string& bytes, operators::Type type) try {
  using enum operators::Type;
  if (type == kFrames) return nullptr;
  const Json json = Json::from_msgpack(bytes);
  if (type == kNumber) return std::make_shared<const Value>(json.get<double>());
  if (type == kBoolean) return std::make_shared<const Value>(json.get<bool>());
  if (type == kVector) return std::make_shared<const Value>(json.get<std::vector<float>>());
  Mentions mentions;
  for (const Json& one : json)
    mentions.push_back(
        {one.at(0), one.at(1), one.at(2), {Seconds(one.at(3).get<double>()), Seconds(one.at(4).get<double>())}});
  return std::make_shared<const Value>(std::move(mentions));
} catch (const Json::exception&) {
  return nullptr;
}

void recall_results(store::Database& database, const Plan& plan, Item& item) {
  const library::Location& file = item.copies.front();
  if (file.duration > 0s) {
    database.run("SELECT strip FROM views WHERE resource = ? AND number = 0", {file.resource},
                 [&](const store::Row& row) { item.thumbnails = std::make_shared<const std::string>(row.bytes(0)); });
  }
  for (size_t step = 0; step < plan.steps.size(); ++step) {
    database.run("SELECT value, seconds FROM results WHERE resource = ? AND digest = ? AND step = ?",
                 {file.resource, file.digest, plan.steps[step].signature}, [&](const store::Row& row) {
                   item.outcomes[step] = {unpacked(row.bytes(0), plan.steps[step].kind->gives), Seconds(row.real(1))};
                 });
  }
}

void keep_result(store::Database& database, const Plan& plan, const Item& item, size_t step) {
  const library::Location& file = item.copies.front();
  const Outcome& outcome = item.outcomes[step];
  if (!outcome.value) return;
  database.run(
      "INSERT OR REPLACE INTO results SELECT ?1, ?2, ?3, ?4, ?5 "
      "WHERE EXISTS (SELECT 1 FROM locations WHERE digest = ?2 AND resource = ?1)",
      {file.resource, file.digest, plan.steps[step].signature, outcome.took->count(),
       store::Blob{packed(*outcome.value)}});
}

void forget_results_except(store::Database& database, const std::set<std::string>& signatures) {
  database.run("DELETE FROM results WHERE step NOT IN (SELECT value FROM json_each(?))", {Json(signatures).dump()});
}

double sampling_rank(const library::Location& location) {
  return std::stoul(sha256(location.digest).substr(0, 8), nullptr, 16) / 0x1p32;
}

std::vector<std::vector<library::Location>> contents_of(store::Database& database) {
  std::map<std::tuple<double, int64_t, std::string>, std::vector<library::Location>> copies;
  for (library::Location& location : library::locations_in(database, "/")) {
    if (!location.finished || location.dead) continue;
    auto& same = copies[{sampling_rank(location), location.resource, location.digest}];
    same.push_back(std::move(location));
  }
  std::vector<std::vector<library::Location>> contents;
  contents.reserve(copies.size());
  for (auto& [key, same] : copies) contents.push_back(std::move(same));
  return contents;
}

}  // namespace saccade::pipeline
