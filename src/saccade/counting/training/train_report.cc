#include "saccade/counting/training/train_report.h"

#include <format>

#include "saccade/base/text.h"
#include "saccade/output/table.h"

namespace saccade::training {
namespace {

using output::rounded;

bool is_counting(const TrainResult& result) { return result.predictor.task == sampling::Task::kCount; }

double relative_work(const MethodScore& method, const TrainResult& result) {
  return method.score.work / result.methods[0].score.work;
}

output::Json standings_json(const std::vector<MethodScore>& scores, const TrainResult& result) {
  output::Json list = output::Json::array();
  for (const MethodScore& method : scores) {
    output::Json json{{"name", method.name},
                      {"accuracy", rounded(method.score.accuracy(), 4)},
                      {"work", rounded(relative_work(method, result), 3)}};
    if (is_counting(result)) json["count_error"] = rounded(method.score.count_error(), 4);
    if (method.like_oracle) json["like_oracle"] = rounded(*method.like_oracle, 3);
    list.push_back(std::move(json));
  }
  return list;
}

std::string standings_table(const char* heading, const std::vector<MethodScore>& scores, const TrainResult& result) {
  std::vector<output::Row> rows{{heading, is_counting(result) ? "Accuracy" : "OKS", "Work"}};
  if (is_counting(result)) rows[0].emplace_back("Count error (%)");
  if (scores[0].like_oracle) rows[0].emplace_back("Like the oracle");
  for (const MethodScore& method : scores) {
    output::Row& row = rows.emplace_back(output::Row{method.name, std::format("{:.3f}", method.score.accuracy()),
                                                     std::format("{:.2f}", relative_work(method, result))});
    if (is_counting(result)) row.push_back(std::format("{:.1f}", 100 * method.score.count_error()));
    if (method.like_oracle) row.push_back(std::format("{:.3f}", *method.like_oracle));
  }
  return output::text_table(rows);
}

}  // namespace

output::Json train_json(const TrainResult& result) {
  return {{"task", sampling::task_name(result.predictor.task)},
          {"grid", result.predictor.grid.text()},
          {"trained_on", result.predictor.trained_on},
          {"episodes", result.episodes},
          {"samples", result.samples},
          {"tested_on", result.tested_on},
          {"tested_seconds", rounded(result.tested_for)},
          {"methods", standings_json(result.methods, result)},
          {"ablations", standings_json(result.ablations, result)}};
}

std::string train_summary(const TrainResult& result) {
  return std::format(
      "Trained on {} samples from {} episodes of {}\nTested on {} replayed at various paces from {}\n\n{}{}",
      result.samples, result.episodes, join(result.predictor.trained_on, ", "), clock_text(result.tested_for),
      join(result.tested_on, ", "), standings_table("Method", result.methods, result),
      result.ablations.empty() ? "" : "\n" + standings_table("Features", result.ablations, result));
}

}  // namespace saccade::training
