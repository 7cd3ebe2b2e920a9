#include "saccade/cli/fleet_text.h"

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/cli/inputs.h"
#include "saccade/cli/library_text.h"
#include "saccade/output/table.h"

namespace saccade::cli {
namespace {

using output::Json;

std::string cell(const Json& record, const char* key) { return printable(output::row_of(record, {key}).front()); }

std::string ms_text(const Json& value) {
  return value.is_number() ? std::format("{:.0f} ms", value.get<double>()) : "-";
}

std::string nodes_text(const Json& nodes) {
  std::vector<output::Row> rows{{"node", "tier", "state", "cores used", "CPU", "Mbit/s used", "notes"}};
  for (const Json& node : nodes) {
    std::vector<std::string> notes{cell(node, "problem")};
    for (const Json& other : node.at("unreachable"))
      notes.push_back("cannot reach " + printable(other.get<std::string>()));
    for (const auto& [key, what] : {std::pair("compute_factor", "computing"), {"link_factor", "sending"}}) {
      if (const double factor = node.at(key); factor > 1.5)
        notes.push_back(std::format("{} takes {:.1f} times as long", what, factor));
    }
    for (const Json& handed : node.at("handed_over")) {
      if (const int64_t done = handed.at("pictures").get<int64_t>() + handed.at("features").get<int64_t>(); done > 0)
        notes.push_back(std::format("handed {} to {}", count_text(done, "detection"), cell(handed, "to")));
    }
    std::erase(notes, "");
    const Json& uplink = node.at("uplink_mbps");
    rows.push_back({cell(node, "name"), cell(node, "tier"), cell(node, "state"),
                    node.at("cores") == 0 ? "" : cell(node, "used_cores") + " of " + cell(node, "cores"),
                    std::format("{:.0f}%", 100 * node.at("cpu").get<double>()),
                    uplink.is_null()
                        ? ""
                        : std::format("{:.2f} of {}", node.at("traffic_mbps").get<double>(), uplink.get<double>()),
                    join(notes, "; ")});
  }
  return output::text_table(rows);
}

std::string offer_text(const Json& status) {
  std::vector<std::string> cameras, tasks{"boxes", "counts", "poses"};
  for (const Json& camera : status.at("cameras"))
    cameras.push_back(cell(camera, "name") +
                      (cell(camera, "problem").empty() ? "" : " (" + cell(camera, "problem") + ")"));
  std::map<std::string, double> best;
  for (const Json& model : status.at("models")) {
    for (const auto& [task, exits] : model.at("tasks").items())
      best[task] = std::max(best[task], std::ranges::max(exits.get<std::vector<double>>()));
  }
  for (const auto& [task, accuracy] : best)
    tasks.push_back(std::format("{} (accuracy up to {})", printable(task), accuracy));
  return cameras.empty() ? "" : std::format("Cameras: {}\nTasks: {}\n", join(cameras, ", "), join(tasks, ", "));
}

std::string analyses_text(const Json& analyses) {
  std::vector<output::Row> rows{{"camera", "finds", "on", "state", "requests"}};
  for (const Json& each : analyses) {
    rows.push_back({cell(each, "camera"), cell(each, "finds"), cell(each, "node"),
                    cell(each, cell(each, "problem").empty() ? "state" : "problem"), cell(each, "requests")});
  }
  return analyses.empty() ? "" : output::text_table(rows);
}

std::string answer_text(const Json& answer) {
  if (answer.contains("label"))
    return std::format("{} ({:.2f})", cell(answer, "label"), answer.at("score").get<double>());
  std::vector<std::string> parts;
  for (const Json& line : answer.value("lines", Json::array()))
    parts.push_back(
        std::format("{} {} forward, {} backward", cell(line, "name"), cell(line, "forward"), cell(line, "backward")));
  std::map<std::string, int> classes;
  for (const Json& object : answer.value("objects", Json::array())) ++classes[cell(object, "class")];
  for (const auto& [name, count] : classes) parts.push_back(std::format("{} {}", name, count));
  return parts.empty() ? "nothing" : join(parts, answer.contains("lines") ? "; " : ", ");
}

}  // namespace

std::string placements_text(const Json& placements) {
  std::vector<output::Row> rows{{"camera", "model", "units", "exits and forecasts", "requests"}};
  for (const Json& placement : placements) {
    std::vector<std::string> partitions, exits;
    for (const Json& part : placement.at("partitions"))
      partitions.push_back(std::format("{}-{} on {}", cell(part, "first"), cell(part, "last"), cell(part, "node")));
    for (const Json& exit : placement.at("exits"))
      exits.push_back(
          std::format("{} at {} in {}", cell(exit, "task"), cell(exit, "exit"), ms_text(exit.at("forecast_ms"))));
    const std::string state = placement.value("state", "running");
    rows.push_back({cell(placement, "camera") + (placement.at("coarse") ? " (coarse)" : ""), cell(placement, "model"),
                    join(partitions, ", ") + (state == "running" ? "" : " (" + state + ")"), join(exits, ", "),
                    cell(placement, "requests")});
  }
  return placements.empty() ? "" : output::text_table(rows);
}

std::string requests_text(const Json& requests) {
  std::vector<output::Row> rows{{"id", "tenant", "camera", "task", "asked", "given", "answer", "state"}};
  for (const Json& request : requests) {
    const Json& service = request.at("service");
    std::string state = cell(request, "state");
    if (state == "served") state = request.at("satisfied") ? "satisfied" : "not satisfied";
    if (!cell(request, "reason").empty()) state += ": " + cell(request, "reason");
    const auto terms = [](const Json& of) {
      return std::format("{:.3f} in {}", of.at("accuracy").get<double>(), ms_text(of.at("latency_ms")));
    };
    rows.push_back({cell(request, "id"), cell(request, "tenant"), cell(request, "camera"), cell(request, "task"),
                    terms(request), service.is_null() || service.at("latency_ms").is_null() ? "" : terms(service),
                    request.at("answer").is_null() ? "" : answer_text(request.at("answer")), state});
  }
  return requests.empty() ? "No requests\n" : output::text_table(rows);
}

std::string result_text(const Json& result) {
  return std::format("frame {}: {} after {}\n", cell(result, "frame"), answer_text(result),
                     ms_text(result.at("latency_ms")));
}

std::string fleet_text(const Json& status) {
  std::vector<std::string> parts{offer_text(status)};
  if (status.contains("nodes"))
    parts.insert(parts.end(), {nodes_text(status.at("nodes")), analyses_text(status.at("analyses")),
                               placements_text(status.at("deployments"))});
  parts.push_back(requests_text(status.at("requests")));
  std::erase(parts, "");
  return join(parts, "\n");
}

double parse_accuracy(std::string_view text) {
  const std::optional<double> share = trim(text).empty() ? 0 : to_share(text);
  if (!share) throw UsageError("{} is not an accuracy such as 0.8 or 80%", quote(text));
  return output::rounded(*share, 6);
}

}  // namespace saccade::cli
