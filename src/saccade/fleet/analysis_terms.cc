#include "saccade/fleet/analysis_terms.h"

#include "saccade/base/error.h"
#include "saccade/counting/events/site.h"
#include "saccade/inference/classes.h"

namespace saccade::fleet {

void AnalysisTerms::check(std::string_view task) const {
  constexpr size_t kMostTerms = 16, kLongestTerm = 200;  // each result repeats its lines
  if (task == kCountsTask && lines.empty()) throw UsageError("'counts' needs a line, such as road=0,0.75,1,0.75");
  if (task != kCountsTask && !lines.empty()) throw UsageError("only 'counts' takes lines");
  if (task != kCountsTask && task != kBoxesTask && !classes.empty())
    throw UsageError("only 'boxes' and 'counts' take classes");
  for (const std::vector<std::string>* terms : {&lines, &classes}) {
    if (terms->size() > kMostTerms ||
        std::ranges::any_of(*terms, [](auto& term) { return term.size() > kLongestTerm; }))
      throw UsageError("over the limit of {} lines or classes, of {} characters each", kMostTerms, kLongestTerm);
  }
  events::parse_site({lines});
  inference::choose_classes(inference::survey_classes(), classes);
}

output::Json json_of(const AnalysisAnswer& answer) {
  using output::Json;
  Json items = Json::array();
  for (const auto& [line, classes] : answer.totals) {
    int64_t all_forward = 0, all_backward = 0;
    Json by_class = Json::object();
    for (const auto& [name, ways] : classes) {
      const auto [forward, backward] = ways;
      by_class[name] = {{"total", forward + backward}, {"forward", forward}, {"backward", backward}};
      all_forward += forward;
      all_backward += backward;
    }
    items.push_back({{"name", line},
                     {"total", all_forward + all_backward},
                     {"forward", all_forward},
                     {"backward", all_backward},
                     {"classes", std::move(by_class)}});
  }
  if (!items.empty()) return {{"lines", std::move(items)}};
  for (const auto& [track, name, score, box, keypoints] : answer.objects) {
    items.push_back({{"track", track}, {"class", name}, {"score", score}, {"box", box}});
    if (!keypoints.empty()) items.back()["keypoints"] = keypoints;
  }
  return {{"objects", std::move(items)}};
}

}  // namespace saccade::fleet
