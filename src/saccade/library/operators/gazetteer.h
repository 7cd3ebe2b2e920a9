#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace saccade::operators {

/// A list of names to look for in text, whatever their case and accents.
class Gazetteer {
 public:
  /// Each line is a name, then its other spellings, with "|" between. One that begins with "!" is never given, but
  /// hides the names inside it, as New Jersey hides Jersey. "#" begins a comment. Earlier lines win. Throws if it is
  /// not UTF-8, or is a table.
  explicit Gazetteer(std::string_view list);
  /// Each just as it is.
  explicit Gazetteer(const std::vector<std::string>& names);

  /// Cities of 50,000 people or more and capitals, the largest first. From GeoNames, under CC BY 4.0.
  static const Gazetteer& cities();

  [[nodiscard]] bool empty() const { return names_.empty(); }
  /// The names that stand in the text as whole words. Of those that overlap, the first and longest.
  [[nodiscard]] std::vector<std::string> within(std::string_view text) const;
  /// The name that the whole text is, or else, if that is long enough, the first that it misses by one letter.
  [[nodiscard]] std::vector<std::string> spelt_like(std::string_view text) const;

 private:
  struct Name {
    std::string shown;  ///< Empty for one that only hides.
    size_t line = 0;
  };
  void add(std::string_view spelling, const Name& name);

  std::map<std::string, Name> names_;  ///< By plain words.
  size_t most_words_ = 0;
};

}  // namespace saccade::operators
