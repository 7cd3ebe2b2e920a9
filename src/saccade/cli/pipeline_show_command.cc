#include "saccade/base/config/yaml_field.h"
#include "saccade/base/text.h"
#include "saccade/cli/library_text.h"
#include "saccade/cli/pipeline_work.h"
#include "saccade/library/features.h"
#include "saccade/library/operators/catalogue.h"
#include "saccade/library/pipeline/compiler.h"
#include "saccade/library/pipeline/drawing.h"
#include "saccade/library/pipeline/publishing.h"
#include "saccade/library/results.h"
#include "saccade/output/table.h"

namespace saccade::cli {
namespace {

using output::Json;

std::string description_in(const pipeline::Source& source) {
  const config::Field description = config::Field::parse(source.yaml)["description"];
  return description ? description.written() : "";
}

std::vector<std::string> settings_in(const pipeline::Source& source) {
  std::vector<std::string> settings;
  for (const auto& [key, change] : source.overrides) settings.push_back(key + "=" + join(change.values, ","));
  return settings;
}

Json json_of_version(const pipeline::Version& version) {
  return {{"name", version.source.name},
          {"version", version.number},
          {"state", pipeline::kStateNames[static_cast<size_t>(version.state)]},
          {"date", library::date_text(version.date)},
          {"settings", settings_in(version.source)},
          {"description", description_in(version.source)},
          {"profile", version.profile}};
}

std::string file_cost_in(const Json& record) {
  const double seconds = record.value("seconds_per_file", 0.0);
  return seconds > 0 ? cost_text(Seconds(seconds)) : "";
}

void list_published(library::Library& library, Result& result) {
  pipeline::Registry registry(library);
  pipeline::PipelineCompiler compiler(registry.sources());
  std::vector<output::Row> rows{{"in the library", "version", "state", "a file costs", "to do", "set aside", ""}};
  result.json["pipelines"] = Json::array();
  for (const pipeline::Version& version : registry.versions()) {
    if (!version.runs()) continue;
    Json record = json_of_version(version);
    const std::string& name = version.source.name;
    if (version.state == pipeline::Version::State::kPublished) try {
        record["pending"] = library::count_lacking(library.database(), name,
                                                   compiler.compile({&version.source, 1}).features[0].signature);
        record["set_aside"] = library::files_set_aside(library.database(), name).size();
      } catch (const Error& error) {
        result.warnings.push_back(std::format("{} cannot run: {}", name, error.what()));
      }
    rows.push_back(output::row_of(record, {"name", "version", "state", "", "pending", "set_aside", "description"}));
    rows.back()[3] = file_cost_in(version.profile);
    rows.back()[6] = printable(rows.back()[6]);
    result.json["pipelines"].push_back(std::move(record));
  }
  result.summary = (rows.size() > 1 ? output::text_table(rows) : "The library has no pipelines yet\n") + "\n";
}

std::string profile_text(const Json& profile) {
  if (profile.value("files", 0) == 0) return "\nIt has no profile, since the library had no files to try it on\n";
  std::vector<output::Row> rows{{"step", "a file costs", "loading", "memory"}};
  for (const Json& step : profile.at("steps")) {
    const bool loads = step.value("loading_seconds", 0.0) > 0;
    rows.push_back({step.at("name"), file_cost_in(step),
                    loads ? cost_text(Seconds(step.at("loading_seconds").get<double>())) : "",
                    loads ? bytes_text(step.at("memory_bytes")) : ""});
  }
  std::string text =
      std::format("\nProfiled on {}:\n{}", count_text(profile.at("files"), "file"), output::text_table(rows));
  for (const Json& pair : profile.at("sharing")) {
    text +=
        std::format("{} {} share a device: side by side they do {:.1f} times as much as by turns{}\n",
                    join(pair.at("steps"), " and "), pair.at("can_share") ? "can" : "cannot",
                    pair.at("gain").get<double>(), pair.at("fits_in_memory") ? "" : ", and need over half the memory");
  }
  return text;
}

Json json_of_operator(const operators::Kind& kind) {
  Json json{{"name", kind.name},
            {"purpose", kind.purpose},
            {"takes", Json::array()},
            {"gives", name_of(kind.gives)},
            {"parameters", Json::array()}};
  for (const operators::Type type : kind.takes) json["takes"].push_back(name_of(type));
  for (const operators::Parameter& parameter : kind.parameters) {
    json["parameters"].push_back({{"name", parameter.name},
                                  {"default", parameter.usual ? Json(*parameter.usual) : Json()},
                                  {"meaning", parameter.meaning},
                                  {"choices", parameter.choices}});
  }
  return json;
}

std::string parameters_text(const operators::Kind& kind) {
  std::vector<output::Row> rows{{"parameter", "default", ""}};
  for (const operators::Parameter& parameter : kind.parameters) {
    const bool listed = !parameter.choices.empty() && parameter.form != operators::Parameter::Form::kFile;
    rows.push_back({parameter.name, parameter.usual.value_or("(needed)"),
                    parameter.meaning + (listed ? ": " + join(parameter.choices, ", ") : "")});
  }
  return kind.parameters.empty() ? "" : "\n" + output::text_table(rows);
}

}  // namespace

void list_pipelines(const PipelineArguments& arguments, bool json) {
  Result result;
  if (!arguments.library.empty()) {
    library::Library library(arguments.library, context_for(arguments));
    list_published(library, result);
  }
  std::vector<output::Row> rows{{"built in", ""}};
  for (const auto& [name, source] : pipeline::built_in()) {
    rows.push_back({name, description_in(source)});
    result.json["built_in"].push_back({{"name", name}, {"description", rows.back()[1]}});
  }
  result.summary += output::text_table(rows);
  print(std::move(result), json);
}

void describe_pipeline(const PipelineArguments& arguments, bool json) {
  using State = pipeline::Version::State;
  library::Library library(arguments.library, context_for(arguments));
  pipeline::Registry registry(library);
  const std::string name = lower(arguments.name);
  if (!registry.find(name, State::kTrial)) version_in(registry, name, State::kPublished);

  Result result{{{"name", name}, {"versions", Json::array()}, {"set_aside", Json::array()}}};
  std::vector<output::Row> rows{{"version", "state", "on", "a file costs", "with"}};
  for (const pipeline::Version& version : registry.versions()) {
    if (version.source.name != name) continue;
    result.json["versions"].push_back(json_of_version(version));
    rows.push_back({std::to_string(version.number), pipeline::kStateNames[static_cast<size_t>(version.state)],
                    library::date_text(version.date).substr(0, 10), file_cost_in(version.profile),
                    printable(join(settings_in(version.source), " "))});
    if (version.state == State::kPublished) result.summary = profile_text(version.profile);
  }
  result.summary.insert(0, output::text_table(rows));
  for (const auto& [path, feature, reason] : library::files_set_aside(library.database(), name)) {
    result.json["set_aside"].push_back({{"path", path.string()}, {"reason", reason}});
    result.summary += std::format("Set aside: {}; {}\n", shown(path), printable(reason));
  }
  print(std::move(result), json);
}

void list_operators(const PipelineArguments& arguments, bool json) {
  Result result;
  std::vector<output::Row> rows{{"operator", "takes", "gives", ""}};
  std::vector<std::string_view> known;
  for (const operators::Kind& kind : operators::kinds()) {
    known.push_back(kind.name);
    if (!arguments.name.empty() && kind.name != lower(arguments.name)) continue;
    const Json record = json_of_operator(kind);
    rows.push_back({kind.name, kind.takes.empty() ? "the file" : join(record.at("takes"), ", "), name_of(kind.gives),
                    kind.purpose});
    result.json["operators"].push_back(record);
    if (!arguments.name.empty()) result.summary = parameters_text(kind);
  }
  if (rows.size() == 1)
    throw UsageError("{}: is no operator; {}", quote(arguments.name), config::suggestion(lower(arguments.name), known));
  result.summary.insert(0, output::text_table(rows));
  print(std::move(result), json);
}

void show_pipelines(const PipelineArguments& arguments, bool json) {
  PipelineArguments rest = arguments;
  pipeline::SourcesByName available = take_library(rest);
  const std::vector<pipeline::Source> named = sources_in(rest, available);
  if (arguments.yaml) {
    if (named.size() != 1) throw UsageError("--yaml: name one pipeline");
    Result result{.summary = named.front().yaml};
    for (const std::string& setting : settings_in(named.front()))
      result.warnings.push_back("it also has --set " + printable(setting));
    return print(std::move(result), json);
  }
  for (const pipeline::Source& source : named) available[source.name] = source;
  if (available.empty()) throw Error("{}: has no pipelines; see 'saccade pipeline list'", rest.library);
  std::vector<pipeline::Source> sources;
  for (const auto& [name, source] : available) sources.push_back(source);
  const pipeline::Plan plan = pipeline::PipelineCompiler(available).compile(sources);
  print({json_of(plan), arguments.dot ? dot_of(plan) : drawing_of(plan)}, json);
}

}  // namespace saccade::cli
