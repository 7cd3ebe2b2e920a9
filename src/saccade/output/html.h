#pragma once

#include <span>
#include <string>
#include <string_view>

namespace saccade::output {

/// Safe between tags and in quoted attributes, in HTML and SVG.
std::string escape_markup(std::string_view text);

/// A plain page in one file, without scripts. All arguments are text, except where named as markup.
class HtmlPage {
 public:
  explicit HtmlPage(std::string_view title) : title_(escape_markup(title)) {}

  void add_warning(std::string_view text);
  void add_preformatted(std::string_view text);
  void add_figure(std::string_view heading, std::string_view svg_markup);
  void add_paragraph(std::string_view text);
  /// `jpeg` is its bytes.
  void add_picture(std::string_view jpeg, std::string_view description);
  struct Card {
    std::string jpeg;  ///< Its bytes.
    std::string heading, caption;
  };
  void add_gallery(std::span<const Card> cards);
  [[nodiscard]] std::string text() const;

 private:
  std::string title_;
  std::string body_;
};

}  // namespace saccade::output
