#include <format>

#include "saccade/base/printable.h"
#include "saccade/cli/console.h"
#include "saccade/cli/inputs.h"
#include "saccade/output/table.h"

namespace saccade::cli {
namespace {

output::Json describe(const inference::Model& model) {
  const inference::Manifest& manifest = model.manifest;
  output::Json json{{"name", manifest.name},          {"description", manifest.description},
                    {"licence", manifest.licence},    {"head", inference::head_name(manifest.head)},
                    {"installed", model.installed()}, {"path", model.file.string()}};
  if (const auto& source = manifest.source) {
    json["source"] = source->hub.empty() ? source->url : "https://huggingface.co/" + source->hub;
    json["sha256"] = source->sha256;
    json["bytes"] = source->bytes;
  }
  return json;
}

}  // namespace

void list_models(bool json) {
  Result result{{{"models", output::Json::array()}}};
  std::vector<output::Row> rows{{"Model", "Installed", "MB", "Licence", "About"}};
  for (const inference::Model& model : inference::list_models(result.warnings)) {
    const inference::Manifest& manifest = model.manifest;
    result.json["models"].push_back(describe(model));
    rows.push_back({manifest.name, model.installed() ? "yes" : "no",
                    manifest.source ? std::format("{:.1f}", manifest.source->bytes / 1e6) : "", manifest.licence,
                    manifest.description});
  }
  result.summary = output::text_table(rows);
  print(result, json);
}

void pull_models(const std::vector<std::string>& names, bool json) {
  std::vector<inference::Model> wanted;
  std::ranges::transform(names, std::back_inserter(wanted), inference::find_model);
  if (wanted.empty()) wanted.push_back(inference::find_model(inference::kGeneralDetector));
  Result result{{{"models", output::Json::array()}}};
  install_all(wanted);
  for (const inference::Model& model : wanted) {
    result.json["models"].push_back(describe(model));
    result.summary +=
        printable_line(model.manifest.name + (model.built_in() ? " is built in" : " is at " + model.file.string())) +
        "\n";
  }
  print(result, json);
}

}  // namespace saccade::cli
