#include "saccade/base/error.h"
#include "saccade/cli/console.h"
#include "saccade/cli/fleet_commands.h"
#include "saccade/cli/inputs.h"
#include "saccade/fleet/profiling.h"
#include "saccade/output/table.h"

namespace saccade::cli {
namespace {

/// Timing needs no manifest.
inference::Model model_to_profile(const std::string& typed) {
  const Path file = typed;
  const bool bare = lower(file.extension().string()) == ".onnx" && !exists(Path(file).replace_extension(".yaml"));
  return bare ? inference::Model{{.name = file.stem()}, file} : inference::find_model(typed);
}

output::Json unit_json(const inference::Outline& outline, const fleet::Profile& profile, size_t unit) {
  int tensors = 0;
  double bytes = 0;
  for (size_t edge = 0; edge < outline.edges.size(); ++edge) {
    if (!outline.crosses(outline.edges[edge], unit + 1, inference::kAllOutputs)) continue;
    ++tensors;
    bytes += profile.edges[edge].bytes;
  }
  std::vector<std::string> outputs;
  for (const auto& [name, from_cut] : outline.outputs) {
    if (from_cut == unit + 1) outputs.push_back(name);
  }
  return {{"operator", outline.units[unit].name},
          {"ms", output::rounded(1000 * profile.unit_seconds[unit], 3)},
          {"tensors", tensors},
          {"bytes", std::llround(bytes)},
          {"outputs", outputs}};
}

}  // namespace

void profile_for_fleet(const FleetArguments& arguments, bool json) {
  const std::optional<Size> size = arguments.size.empty() ? std::nullopt : std::optional(parse_size(arguments.size));
  const inference::Model model = model_to_profile(arguments.model);
  install(model);
  const fleet::Package package(fleet::Package::of_model(model, size));
  const inference::RuntimeOptions runtime = runtime_for(arguments.models);
  const auto [profile, rounding] = fleet::measure(package, runtime);
  const double difference =
      runtime.full_precision ? rounding : fleet::measure(package, {runtime.kind, true}).difference;
  fleet::card_of(model.manifest.name, package, profile);  // to check its tasks

  const double total = 1000 * std::reduce(profile.unit_seconds.begin(), profile.unit_seconds.end());
  Result result{{{"model", model.manifest.name},
                 {"width", package.size.width},
                 {"height", package.size.height},
                 {"ms", output::rounded(total, 3)},
                 {"split_difference", difference},
                 {"split_difference_as_run", rounding}}};
  std::vector<output::Row> rows{{"unit", "operator", "ms", "tensors after it", "kB", "outputs"}};
  for (size_t index = 0; index < profile.unit_seconds.size(); ++index) {
    const output::Json& unit = result.json["units"].emplace_back(unit_json(package.chain.outline(), profile, index));
    rows.push_back({std::to_string(index), unit.at("operator"), std::format("{:.2f}", unit.at("ms").get<double>()),
                    unit.at("tensors").dump(), std::format("{:.1f}", unit.at("bytes").get<double>() / 1000),
                    join(unit.at("outputs"), ", ")});
  }
  result.summary = std::format(
      "{}{:.1f} ms in all at {}x{}. Split at every cut, its outputs differ by {:.1e} of their size in float32{}.\n",
      output::text_table(rows), total, package.size.width, package.size.height, difference,
      rounding > 10 * difference ? std::format(", and by {:.1e} in 16 bits", rounding) : "");
  print(std::move(result), json);
}

}  // namespace saccade::cli
