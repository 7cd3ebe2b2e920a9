#include "saccade/library/quotes.h"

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

}  // namespace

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

std::vector<Quote> quotes_of(store::Database& database, int64_t location, const std::string& text, const Tags& tags) {
  constexpr size_t kMostQuotes = 8;
  if (text.empty() && tags.empty()) return {};
  const std::vector<std::string> wanted = words_of(text);
  std::multimap<double, Quote, std::greater<>> best;
  database.run(
      "SELECT feature, text, score, start_ms, end_ms, words, type = 'tag' FROM mentions "
      "JOIN mention_words ON id = mention_words.rowid "
      "JOIN features ON features.location = mentions.location AND name = feature "
      "WHERE mentions.location = ? ORDER BY start_ms, id",
      {location}, [&](const store::Row& row) {
        constexpr double kTagWorth = 0.01;  // below any word
        const Quote line{row.bytes(0), row.bytes(1), row.real(2), {1ms * row.integer(3), 1ms * row.integer(4)}};
        const std::string tag = tag_of(line.text);
        const bool tagged = tags.contains(line.feature) ||
                            (row.integer(6) != 0 && (tags.contains(tag) || tags.contains(line.feature + ":" + tag)));
        const double worth = std::max(agreement(row.bytes(5), wanted), tagged ? kTagWorth : 0);
        if (worth > 0) best.emplace(worth, line);
        if (best.size() > kMostQuotes) best.erase(std::prev(best.end()));
      });
  std::vector<Quote> quotes;
  quotes.reserve(best.size());
  for (auto& [worth, line] : best) quotes.push_back(std::move(line));
  return quotes;
}

}  // namespace saccade::library
