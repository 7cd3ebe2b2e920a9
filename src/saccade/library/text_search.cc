#include "saccade/library/text_search.h"

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/base/words.h"

namespace saccade::library {
namespace {

/// From 0 to 1. Both are plain words.
double agreement(const std::string& line, const std::vector<std::string>& wanted) {
  constexpr double kOutOfOrder = 0.8;
  const auto has = [padded = " " + line + " "](const std::string& words) {
    return padded.find(" " + words + " ") != std::string::npos;
  };
  if (wanted.empty()) return 0;
  return has(join(wanted, " ")) ? 1 : kOutOfOrder * std::ranges::count_if(wanted, has) / wanted.size();
}

/// `labels` is whether its feature is made of tags.
bool mention_has_tag(const std::string& tag, const std::string& feature, const std::string& text, bool labels) {
  return tag == feature || (labels && (tag == tag_of(text) || tag == feature + ":" + tag_of(text)));
}

double confidence_in(store::Database& database, int64_t location, const std::string& tag) {
  if (database.integer("SELECT count(*) FROM tags WHERE tag = ? AND resource = 0 AND location = ? AND "
                       "name NOT GLOB 'feature.*'",
                       {tag, location}) > 0)
    return 1;
  std::optional<double> best;
  database.run(
      "SELECT feature, text, type = 'tag', max(score) FROM mentions JOIN features ON features.location = "
      "mentions.location AND name = feature WHERE mentions.location = ? GROUP BY feature, text",
      {location}, [&](const store::Row& row) {
        if (mention_has_tag(tag, row.bytes(0), row.bytes(1), row.integer(2) != 0))
          best = std::max(best.value_or(0), row.real(3));
      });
  return std::clamp(best.value_or(1), 0.0, 1.0);
}

}  // namespace

std::map<int64_t, double> tag_confidences(store::Database& database, const Tags& tags) {
  std::map<int64_t, double> confidences;
  for (const int64_t location : locations_tagged(database, tags)) {
    double& product = confidences[location] = 1;
    for (const std::string& tag : tags) product *= confidence_in(database, location, tag);
  }
  return confidences;
}

std::map<int64_t, double> locations_saying(store::Database& database, const std::string& text) {
  constexpr size_t kMostWords = 64;
  const std::vector<std::string> wanted = words_of(text);
  if (wanted.empty()) throw UsageError("the text {} has no letters or digits to search for", quote(text));
  if (wanted.size() > kMostWords) throw UsageError("the text is over the limit of {} words", kMostWords);
  std::optional<std::map<int64_t, double>> common;
  for (const std::string& word : std::set(wanted.begin(), wanted.end())) {
    std::map<int64_t, double> found;
    // A plain word has no quotation mark, so in them it is never an operator.
    database.run(
        "SELECT location, words FROM mention_words JOIN mentions ON id = mention_words.rowid "
        "WHERE mention_words MATCH ?",
        {'"' + word + '"'}, [&](const store::Row& row) {
          const int64_t location = row.integer(0);
          if (common && !common->contains(location)) return;
          found[location] =
              std::max({found[location], common ? common->at(location) : 0, agreement(row.bytes(1), wanted)});
        });
    common = std::move(found);
  }
  return *common;
}

std::vector<Snippet> snippets_of(store::Database& database, int64_t location, const std::string& text,
                                 const Tags& tags) {
  constexpr size_t kMostSnippets = 8;
  if (text.empty() && tags.empty()) return {};
  const std::vector<std::string> wanted = words_of(text);
  std::multimap<double, Snippet, std::greater<>> best;
  database.run(
      "SELECT feature, text, score, start_ms, end_ms, words, type = 'tag' FROM mentions "
      "JOIN mention_words ON id = mention_words.rowid "
      "JOIN features ON features.location = mentions.location AND name = feature "
      "WHERE mentions.location = ? ORDER BY start_ms, id",
      {location}, [&](const store::Row& row) {
        constexpr double kTagWorth = 0.01;  // below any word
        const Snippet line{row.bytes(0), row.bytes(1), row.real(2), {1ms * row.integer(3), 1ms * row.integer(4)}};
        const bool tagged = std::ranges::any_of(tags, [&](const std::string& tag) {
          return mention_has_tag(tag, line.feature, line.text, row.integer(6) != 0);
        });
        const double worth = std::max(agreement(row.bytes(5), wanted), tagged ? kTagWorth * (1 + line.score) : 0);
        if (worth > 0) best.emplace(worth, line);
        if (best.size() > kMostSnippets) best.erase(std::prev(best.end()));
      });
  std::vector<Snippet> snippets;
  snippets.reserve(best.size());
  for (auto& [worth, line] : best) snippets.push_back(std::move(line));
  return snippets;
}

}  // namespace saccade::library
