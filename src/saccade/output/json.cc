#include "saccade/output/json.h"

#include <format>

#include "saccade/base/printable.h"

namespace saccade::output {
namespace {

Json with_strings_changed(const Json& value, std::string (*change)(std::string_view)) {
  if (value.is_string()) return change(value.get_ref<const std::string&>());
  if (!value.is_structured()) return value;
  Json changed(value.type());
  for (const auto& [key, member] : value.items())
    (value.is_array() ? changed.emplace_back() : changed[change(key)]) = with_strings_changed(member, change);
  return changed;
}

}  // namespace

std::string json_line(const Json& value) {
  std::string text = value.dump(-1, ' ', false, Json::error_handler_t::replace);
  if (text.find(kReplacementCharacter) != std::string::npos) text = with_strings_changed(value, escape_bad_utf8).dump();
  // JSON allows the control characters from U+007F to U+009F, but terminals act on them.
  std::string line;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool high_control = text[i] == '\xC2' && static_cast<unsigned char>(text[i + 1]) <= 0x9F;
    if (high_control) ++i;
    if (high_control || text[i] == '\x7F') {
      line += std::format("\\u{:04x}", static_cast<unsigned char>(text[i]));
    } else {
      line += text[i];
    }
  }
  return line + "\n";
}

Json with_names_restored(const Json& parsed) { return with_strings_changed(parsed, restore_bad_utf8); }

}  // namespace saccade::output
