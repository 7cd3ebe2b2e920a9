#include "saccade/cli/console.h"
#include "saccade/cli/fleet_commands.h"
#include "saccade/cli/fleet_text.h"
#include "saccade/cli/inputs.h"
#include "saccade/server/fleet_settings.h"
#include "saccade/server/settings_file.h"

namespace saccade::cli {
namespace {

fleet::Query parse_query(const std::string& text, int64_t id) {
  const std::vector<std::string_view> parts = split(text, ",");
  if (parts.size() < 3 || parts.size() > 4)
    throw UsageError("{} is not a request such as gate,people,300ms,0.7", quote(text));
  return {id,
          lower(parts[0]),
          lower(parts[1]),
          "",
          server::parse_latency(parts[2]),
          parse_accuracy(parts.size() > 3 ? parts[3] : "")};
}

}  // namespace

void plan_fleet(const FleetArguments& arguments, bool json) {
  std::vector<fleet::Query> queries;
  queries.reserve(arguments.requests.size());
  for (const std::string& text : arguments.requests) queries.push_back(parse_query(text, std::ssize(queries) + 1));
  const std::string file = arguments.serve.settings.empty() ? "saccade.yaml" : arguments.serve.settings;
  if (!std::filesystem::exists(file)) throw Error("{}: No such file or directory", file);
  const std::optional<fleet::Settings> settings = server::SettingsFile(file, {}).current()->fleet;
  if (!settings) throw Error("{}: has no 'fleet'; docs/fleet.md has an example", file);
  install_all(settings->models);
  const fleet::Controller controller(settings->topology, fleet::load_cards(settings->models), settings->policy,
                                     real_clock());
  for (const fleet::Query& query : queries) {
    controller.check_names(query);
    if (controller.is_analysis(query))
      throw UsageError("'{}' cannot be planned ahead: its cost goes by the traffic, and is measured as it runs",
                       query.task);
  }

  fleet::Conditions conditions = fleet::Conditions::nominal(controller.topology(), controller.models());
  conditions.cushion = settings->policy.cushion;
  Result result{{{"placements", output::Json::array()}, {"unserved", output::Json::array()}}};
  std::set<int64_t> served;
  for (const fleet::Plan& plan :
       fleet::PlacementPlanner(controller.topology(), controller.models(), {}).plan(queries, conditions)) {
    result.json["placements"].emplace_back(json_of(plan.placement, plan.latencies, controller.topology()))["requests"] =
        plan.served;
    served.insert(plan.served.begin(), plan.served.end());
  }
  result.summary = placements_text(result.json["placements"]);
  for (const fleet::Query& query : queries) {
    if (served.contains(query.id)) continue;
    const fleet::Impossibility why =
        controller.examine(query).value_or(fleet::Impossibility{"it would wait for a free core"});
    result.json["unserved"].emplace_back(json_of(why))["request"] = query.id;
    result.summary += std::format("Request {}: {}\n", query.id, why.reason);
  }
  print(std::move(result), json);
}

}  // namespace saccade::cli
