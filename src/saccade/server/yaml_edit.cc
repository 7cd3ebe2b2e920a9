#include "saccade/server/yaml_edit.h"

#include <ranges>

#include "saccade/base/config/yaml_field.h"
#include "saccade/base/text.h"

namespace saccade::server {
namespace {

using output::Json;
using Keys = std::span<const std::string>;

Json to_json(const YAML::Node& node) {
  if (node.IsScalar()) return node.Scalar();
  Json json = node.IsSequence() ? Json::array() : Json();
  for (const auto& item : node) {
    if (node.IsMap()) json[item.first.Scalar()] = to_json(item.second);
    if (node.IsSequence()) json.push_back(to_json(item));
  }
  return json;
}

/// As to_json would give it once written, and proof against config::expand().
Json as_written(const Json& value) {
  if (value.is_string()) {
    std::string text = value;
    for (size_t at = 0; (at = text.find("${", at)) != std::string::npos; at += config::kLiteralOpening.size())
      text.replace(at, 2, config::kLiteralOpening);
    return text;
  }
  if (!value.is_structured()) return value.is_null() ? value : Json(value.dump());
  Json copy = value.is_array() ? Json::array() : Json();
  for (const auto& [key, item] : value.items()) {
    if (value.is_array()) copy.push_back(as_written(item));
    if (value.is_object() && !item.is_null()) copy[key] = as_written(item);
  }
  return copy;
}

void put(Json& tree, Keys path, const Json& value) {
  if (path.empty()) {
    tree = value;
    return;
  }
  std::string key = path.front();
  for (const auto& entry : tree.items()) key = lower(entry.key()) == lower(key) ? entry.key() : key;
  put(tree[key], path.subspan(1), value);
  if (path.size() == 1 && value.is_null()) tree.erase(key);
  if (tree.empty()) tree = nullptr;
}

std::string inline_text(const Json& value) {
  if (value.is_array()) {
    std::vector<std::string> items;
    for (const Json& item : value) items.push_back(inline_text(item));
    return "[" + join(items, ", ") + "]";
  }
  const std::string text = value.is_string() ? value.get<std::string>() : "";
  const bool plain = !text.empty() && text[0] != '-' && escaped(text, '%', "._-") == text && lower(text) != "null";
  try {
    return plain ? text : value.dump();
  } catch (const Json::type_error&) {
    throw UsageError("the settings can be changed here only once they are saved as UTF-8");
  }
}

void write_entry(const std::string& key, const Json& value, size_t indent, std::vector<std::string>& lines) {
  const bool nested = value.is_object() || value.is_null();
  lines.push_back(std::string(indent, ' ') + inline_text(key) + ":" + (nested ? "" : " " + inline_text(value)));
  for (const auto& [name, item] : value.items()) {
    if (nested) write_entry(name, item, indent + 2, lines);
  }
}

/// The line after the entry that begins at `first`. Comments below it are left to what follows.
size_t end_of(const std::vector<std::string>& lines, size_t first, size_t indent) {
  size_t end = first + 1;
  for (size_t i = end; i < lines.size(); ++i) {
    const std::string_view content = trim(lines[i]);
    if (content.empty() || content.starts_with('#')) continue;
    if (lines[i].find_first_not_of(' ') + (content.starts_with("- ") ? 1 : 0) <= indent) break;
    end = i + 1;
  }
  return end;
}

struct Splice {
  size_t first = 0, end = 0;
  std::vector<std::string> lines;
};

Splice plan(const std::vector<std::string>& lines, const YAML::Node& map, Keys path, const Json& value,
            size_t map_end) {
  Splice splice{map_end, map_end};
  std::string key = path.front();
  size_t indent = 0;
  Json entry;
  for (const auto& item : map) {
    indent = item.first.Mark().column;
    if (lower(item.first.Scalar()) != lower(key)) continue;
    splice.first = item.first.Mark().line;
    splice.end = end_of(lines, splice.first, indent);
    if (path.size() > 1 && item.second.IsMap() && item.second.Style() == YAML::EmitterStyle::Block)
      return plan(lines, item.second, path.subspan(1), value, splice.end);
    key = item.first.Scalar();
    entry = to_json(item.second);
  }
  put(entry, path.subspan(1), value);
  if (path.size() > 1 || !value.is_null()) write_entry(key, entry, indent, splice.lines);
  return splice;
}

}  // namespace

std::string with_value(const std::string& yaml, const std::vector<std::string>& path, const Json& value) {
  const bool windows = yaml.find("\r\n") != std::string::npos;
  std::vector<std::string> lines;
  for (const auto line : std::views::split(yaml, '\n')) lines.emplace_back(line.begin(), line.end());
  if (!lines.empty() && lines.back().empty()) lines.pop_back();

  const YAML::Node root = YAML::Load(yaml);
  const Json written = as_written(value);
  Splice splice = plan(lines, root, path, written, lines.size());
  for (std::string& line : splice.lines) line += windows ? "\r" : "";
  const auto cut = lines.erase(lines.begin() + std::min(splice.first, lines.size()),
                               lines.begin() + std::min(splice.end, lines.size()));
  lines.insert(cut, splice.lines.begin(), splice.lines.end());
  std::string edited = join(lines, "\n") + "\n";

  Json expected = to_json(root);
  put(expected, path, written);
  try {
    if (to_json(YAML::Load(edited)) == expected) return edited;
  } catch (const YAML::Exception&) {
    edited.clear();
  }
  throw Error("the settings file cannot be changed here without changing more, as with YAML anchors; edit it by hand");
}

}  // namespace saccade::server
