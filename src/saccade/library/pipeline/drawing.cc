#include "saccade/library/pipeline/drawing.h"

#include "saccade/base/text.h"
#include "saccade/output/table.h"

namespace saccade::pipeline {
namespace {

std::vector<std::string> names_of(const auto& things, const std::vector<size_t>& indexes) {
  std::vector<std::string> names(indexes.size());
  std::ranges::transform(indexes, names.begin(), [&](size_t index) { return things[index].name; });
  return names;
}

std::string audience_of(const Feature& feature) { return join({feature.classes.begin(), feature.classes.end()}, ", "); }

/// Each step's line runs down a lane of its own, to the last step that takes from it.
std::vector<std::vector<std::string>> lanes_of(const Plan& plan) {
  std::vector<size_t> last_taker(plan.steps.size()), lane_of(plan.steps.size());
  for (size_t step = 0; step < plan.steps.size(); ++step) {
    for (const size_t input : plan.steps[step].inputs) last_taker[input] = step;
  }
  std::vector<std::vector<std::string>> rows;
  std::vector<size_t> taken_until;
  for (size_t step = 0; step < plan.steps.size(); ++step) {
    std::map<size_t, bool> joins;  // whether the lane ends here
    for (const size_t input : plan.steps[step].inputs) joins[lane_of[input]] = last_taker[input] == step;
    size_t& lane = lane_of[step] = joins.empty() ? 0 : joins.rbegin()->first + 1;
    while (lane < taken_until.size() && taken_until[lane] > step) ++lane;
    taken_until.resize(std::max(taken_until.size(), lane + 1));
    std::vector<std::string>& cells = rows.emplace_back();
    for (size_t at = 0; at < taken_until.size(); ++at) {
      const bool crossed = !joins.empty() && at > joins.begin()->first && at < lane;
      if (joins.contains(at)) {
        cells.emplace_back(joins[at] ? (crossed ? "┴─" : "└─") : (crossed ? "┼─" : "├─"));
      } else {
        cells.push_back(std::string(at == lane               ? "●"
                                    : taken_until[at] > step ? "│"
                                    : crossed                ? "─"
                                                             : " ") +
                        (crossed ? "─" : " "));
      }
    }
    taken_until[lane] = last_taker[step];
  }
  for (std::vector<std::string>& cells : rows) cells.resize(taken_until.size(), "  ");
  return rows;
}

}  // namespace

std::string drawing_of(const Plan& plan) {
  const auto users = plan.users();
  const std::vector<bool> residents = plan.residents();
  std::vector<output::Row> rows{{"step", "from", "gives", "for", ""}};
  for (size_t index = 0; index < plan.steps.size(); ++index) {
    const PlanStep& step = plan.steps[index];
    std::vector<std::string> notes;
    for (const Feature& feature : plan.features) {
      if (feature.output == index) notes.push_back("yields " + feature.name);
    }
    if (index == plan.gate) notes.emplace_back("decides what runs");
    if (residents[index]) notes.emplace_back("resident");
    rows.push_back({step.name == step.kind->name ? step.name : std::format("{} ({})", step.name, step.kind->name),
                    step.inputs.empty() ? "the file" : join(names_of(plan.steps, step.inputs), ", "),
                    name_of(step.kind->gives), join(names_of(plan.features, users[index]), ", "), join(notes, ", ")});
  }
  const auto lanes = lanes_of(plan);
  const std::string table = output::text_table(rows);
  const std::vector<std::string_view> lines = split(table, "\n");
  std::string text = std::format("{:{}} {}\n", "", 2 * lanes.front().size(), lines.front());
  for (size_t index = 0; index < lanes.size(); ++index)
    text += std::format("{} {}\n", join(lanes[index], ""), lines[index + 1]);
  for (const Feature& feature : plan.features) {
    if (!feature.classes.empty()) text += std::format("{} runs only on: {}\n", feature.name, audience_of(feature));
  }
  return text;
}

std::string dot_of(const Plan& plan) {
  const std::vector<bool> residents = plan.residents();
  std::string text = "digraph pipelines {\n  rankdir=LR\n  node [shape=box, style=rounded]\n  file [shape=note]\n";
  for (size_t index = 0; index < plan.steps.size(); ++index) {
    const PlanStep& step = plan.steps[index];
    text += std::format("  s{} [label=\"{}\", penwidth={}]\n", index, step.name, residents[index] ? 3 : 1);
    if (step.inputs.empty()) text += std::format("  file -> s{}\n", index);
    for (const size_t input : step.inputs)
      text += std::format("  s{} -> s{} [label=\"{}\"]\n", input, index, name_of(plan.steps[input].kind->gives));
  }
  for (size_t index = 0; index < plan.features.size(); ++index) {
    const Feature& feature = plan.features[index];
    text += std::format("  f{0} [label=\"{1}\", shape=ellipse]\n  s{2} -> f{0} [label=\"{3}\"]\n", index, feature.name,
                        feature.output, name_of(plan.type_of(feature)));
    if (!feature.classes.empty())
      text += std::format("  s{} -> f{} [style=dashed, label=\"{}\"]\n", *plan.gate, index,
                          escaped(audience_of(feature), '%', " ,-_"));
  }
  return text + "}\n";
}

output::Json json_of(const Plan& plan) {
  const auto users = plan.users();
  const std::vector<bool> residents = plan.residents();
  output::Json json{{"steps", output::Json::array()}, {"pipelines", output::Json::array()}};
  for (size_t index = 0; index < plan.steps.size(); ++index) {
    const PlanStep& step = plan.steps[index];
    json["steps"].push_back({{"name", step.name},
                             {"operator", step.kind->name},
                             {"from", names_of(plan.steps, step.inputs)},
                             {"gives", name_of(step.kind->gives)},
                             {"pipelines", names_of(plan.features, users[index])},
                             {"resident", residents[index]},
                             {"parameters", std::map(step.settings.begin(), step.settings.end())}});
  }
  for (const Feature& feature : plan.features) {
    json["pipelines"].push_back({{"name", feature.name},
                                 {"output", plan.steps[feature.output].name},
                                 {"gives", name_of(plan.type_of(feature))},
                                 {"for", feature.classes}});
  }
  return json;
}

}  // namespace saccade::pipeline
