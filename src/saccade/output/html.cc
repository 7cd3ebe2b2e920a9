#include "saccade/output/html.h"

#include <format>

#include "saccade/base/base64.h"

namespace saccade::output {
namespace {

constexpr std::string_view kStyle = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 900px; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.4em; overflow-wrap: anywhere }
h2 { font-size: 1em; margin: 1.4em 0 0 }
pre { background: #f3f5f8; padding: 1em; border-radius: 6px; overflow-x: auto }
.warning { background: #fff4d6; border-left: 4px solid #e0a100; padding: 0.6em 1em }
body:has(.gallery) { max-width: 1400px }
.gallery { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(220px, 42vw), 1fr)); gap: 1.1em 0.8em }
figure { margin: 0; font-size: 0.87em; color: #566172; font-variant-numeric: tabular-nums }
figure img { display: block; width: 100%; border-radius: 6px; margin-bottom: 0.3em }
figure b { display: block; color: #1c2430 }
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

void HtmlPage::add_paragraph(std::string_view text) { body_ += std::format("<p>{}</p>\n", escape_markup(text)); }

void HtmlPage::add_picture(std::string_view jpeg, std::string_view description) {
  body_ += std::format("<figure><img alt=\"{}\" src=\"data:image/jpeg;base64,{}\"></figure>\n",
                       escape_markup(description), base64(jpeg));
}

void HtmlPage::add_gallery(std::span<const Card> cards) {
  body_ += "<div class=\"gallery\">\n";
  for (const Card& card : cards) {
    body_ += std::format(
        "<figure><img alt=\"\" src=\"data:image/jpeg;base64,{}\"><figcaption><b>{}</b>{}</figcaption></figure>\n",
        base64(card.jpeg), escape_markup(card.heading), escape_markup(card.caption));
  }
  body_ += "</div>\n";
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
