#include "saccade/library/pipeline/source.h"

#include "saccade/base/config/yaml_field.h"
#include "saccade/base/text.h"
#include "saccade/base/words.h"
#include "saccade/inference/catalogue.h"

namespace saccade::pipeline {
namespace {

constexpr std::string_view kNameLetters = "abcdefghijklmnopqrstuvwxyz0123456789-_";
constexpr size_t kLongestName = 40;

std::string name_from(std::string_view text) {
  std::string name = is_name(lower(text)) ? lower(text) : join(words_of(text), "-");
  if (!is_name(name)) throw Error("{}: give it another 'name'; {}", quote(text), kNameRule);
  return name;
}

Source source_for_model(const std::string& written, const Place& place, const inference::Model& model) {
  using enum inference::Head;
  static const std::map<inference::Head, std::string> kOperators{
      {kClassifier, "classify"}, {kEmbedding, "embed"}, {kYunet, "faces"}, {kWhisper, "speech"}};
  const inference::Head head = model.manifest.head;
  if (!detects_objects(head) && !kOperators.contains(head))
    throw Error("{}: {}, and makes no pipeline by itself", written, head_purpose(head));
  const std::string step = detects_objects(head) ? "objects" : kOperators.at(head);
  return {name_from(model.manifest.name),
          written,
          std::format("steps:\n  {}:\n", step),
          place,
          {{step + ".model", {{written}, place}}}};
}

}  // namespace

Path Place::original(const std::string& written) const {
  const std::optional<std::string> home = written.starts_with("~/") ? environment("HOME") : std::nullopt;
  return (home ? Path(*home) / written.substr(2) : folder / written).lexically_normal();
}

bool is_name(std::string_view name) {
  return !name.empty() && name.size() <= kLongestName && name.find_first_not_of(kNameLetters) == std::string::npos;
}

const SourcesByName& built_in() {
  static const SourcesByName kShelf = [] {
    SourcesByName available;
    for (const auto& [name, yaml] : std::map<std::string, std::string>{
#include "built_in.inc"
         })
      available[name] = {name, name, yaml};
    return available;
  }();
  return kShelf;
}

Source read_source(const Path& original, const Path& root) {
  constexpr size_t kLargestPipeline = 1U << 20U;
  const Place place{original.parent_path(), root};
  const Path file = place.actual(original);
  const auto as_model = [&] { return source_for_model(original, place, inference::find_model(file)); };
  if (is_directory(file) || lower(file.extension().native()) == ".onnx") return as_model();
  Source source{"", original, read_file(file, kLargestPipeline), place};
  try {
    const config::Field top = config::Field::parse(source.yaml);
    if (top["head"]) return as_model();
    source.name = top["name"] ? lower(top["name"].written()) : name_from(file.stem().native());
    if (!is_name(source.name)) top["name"].fail(kNameRule);
  } catch (const config::SettingsError& error) {
    throw Error("{}:{}: {}", source.origin, error.line, error.what());
  }
  return source;
}

Source find_source(const std::string& typed, const SourcesByName& available) {
  const Place here{std::filesystem::current_path()};
  std::error_code missing;
  if (!is_name(lower(typed)) || is_regular_file(Path(typed), missing) || exists(Path(typed) / "model.yaml", missing))
    return read_source(here.original(typed));
  std::vector<std::string_view> known;
  for (const SourcesByName* some : {&available, &built_in()}) {
    if (some->contains(lower(typed))) return some->at(lower(typed));
    for (const auto& [name, source] : *some) {
      if (std::ranges::count(known, name) == 0) known.push_back(name);
    }
  }
  std::vector<std::string> faulty;
  for (const inference::Model& model : inference::list_models(faulty)) {
    if (model.manifest.name == typed) return source_for_model(typed, here, model);
  }
  throw Error("{}: is no file, pipeline or model; {}", typed, config::suggestion(lower(typed), known));
}

void apply_overrides(Source& source, const std::vector<std::string>& typed) {
  Overrides given;
  for (const std::string_view text : typed) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos || text.find('.') > equals)
      throw UsageError("{}: expected STEP.PARAMETER=VALUE, such as sampler.every=2", quote(text));
    Override& change = given[lower(trim(text.substr(0, equals)))];
    change.values.emplace_back(trim(text.substr(equals + 1)));
    change.place = {std::filesystem::current_path()};
  }
  given.merge(source.overrides);
  source.overrides = std::move(given);
}

}  // namespace saccade::pipeline
