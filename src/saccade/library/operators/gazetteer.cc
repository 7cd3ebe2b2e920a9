#include "saccade/library/operators/gazetteer.h"

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/base/words.h"

namespace saccade::operators {

Gazetteer::Gazetteer(std::string_view list) {
  size_t number = 0;
  const std::string text = utf8_text(list);
  for (std::string_view line : split(text, "\r\n")) {
    ++number;
    if (line.starts_with('#')) continue;
    if (line.size() > 1 && line.starts_with('"') && line.find('"', 1) == line.size() - 1) {
      line = line.substr(1, line.size() - 2);
    } else if (const size_t cut = line.find_first_of(",;\t");
               cut != std::string::npos && !line.substr(cut).starts_with(", ")) {
      throw Error("{} looks like a row of a table; put one name on each line", quote(line));
    }
    const std::vector<std::string_view> spellings = split(line, "|");
    for (const std::string_view spelling : spellings)
      add(spelling, {line.starts_with('!') ? "" : std::string(spellings.front()), number});
  }
}

Gazetteer::Gazetteer(const std::vector<std::string>& names) {
  for (const std::string& name : names) add(name, {name, names_.size()});
}

void Gazetteer::add(std::string_view spelling, const Name& name) {
  constexpr size_t kMostWords = 16;
  const std::vector<std::string> words = words_of(spelling);
  if (words.size() > kMostWords) throw Error("{} is over the limit of {} words", quote(spelling), kMostWords);
  most_words_ = std::max(most_words_, words.size());
  if (!words.empty()) names_.try_emplace(join(words, " "), name);
}

const Gazetteer& Gazetteer::cities() {
  static const Gazetteer kCities(
#include "cities.txt.inc"
  );
  return kCities;
}

std::vector<std::string> Gazetteer::within(std::string_view text) const {
  const std::vector<std::string> words = words_of(text);
  std::vector<std::string> found;
  for (size_t start = 0; start < words.size();) {
    const Name* longest = nullptr;
    size_t next = start + 1;
    std::string phrase;
    for (size_t end = start; end < std::min(words.size(), start + most_words_); ++end) {
      phrase += (end > start ? " " : "") + words[end];
      if (const auto name = names_.find(phrase); name != names_.end())
        std::tie(longest, next) = std::pair(&name->second, end + 1);
    }
    if (longest != nullptr && !longest->shown.empty()) found.push_back(longest->shown);
    start = next;
  }
  return found;
}

std::vector<std::string> Gazetteer::spelt_like(std::string_view text) const {
  constexpr size_t kShortestMisspelt = 6;
  const std::string wanted = plain_words(text);
  const Name* best = names_.contains(wanted) ? &names_.at(wanted) : nullptr;
  if (best == nullptr && wanted.size() >= kShortestMisspelt) {
    for (const auto& [words, name] : names_) {
      const bool near = words.size() + 1 >= wanted.size() && words.size() <= wanted.size() + 1;
      if (near && (best == nullptr || name.line < best->line) && edit_distance(words, wanted) == 1) best = &name;
    }
  }
  return best == nullptr || best->shown.empty() ? std::vector<std::string>() : std::vector{best->shown};
}

}  // namespace saccade::operators
