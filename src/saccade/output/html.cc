#include "saccade/output/html.h"

#include <format>

namespace saccade::output {
namespace {

constexpr std::string_view kStyle = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 900px; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.4em; overflow-wrap: anywhere }
h2 { font-size: 1em; margin: 1.4em 0 0 }
pre { background: #f3f5f8; padding: 1em; border-radius: 6px; overflow-x: auto }
.warning { background: #fff4d6; border-left: 4px solid #e0a100; padding: 0.6em 1em }
svg { width: 100%; height: auto }
)";

}  // namespace

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const bool special = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    escaped += special ? std::format("&#{:d};", letter) : std::string(1, letter);
  }
  return escaped;
}

void HtmlPage::add_warning(std::string_view text) {
  body_ += std::format("<p class=\"warning\">Warning: {}</p>\n", escape_markup(text));
}

void HtmlPage::add_preformatted(std::string_view text) { body_ += std::format("<pre>{}</pre>\n", escape_markup(text)); }

void HtmlPage::add_figure(std::string_view heading, std::string_view svg_markup) {
  body_ += std::format("<h2>{}</h2>\n{}", escape_markup(heading), svg_markup);
}

std::string HtmlPage::text() const {
  return std::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0} - Saccade</title>
<style>{1}</style>
<h1>{0}</h1>
{2}</html>
)",
                     title_, kStyle, body_);
}

}  // namespace saccade::output
