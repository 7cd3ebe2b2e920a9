#include "saccade/fleet/cluster/shard_search.h"

#include <set>

#include "saccade/base/error.h"
#include "saccade/base/parallel.h"
#include "saccade/base/text.h"
#include "saccade/library/shard.h"

namespace saccade::cluster {
namespace {

using output::Json;

/// Its findings, or only an "error".
Json ask_shard(const std::string& url, net::Call search) try {
  search.url = url + "/api/library/search";
  search.method = search.upload.empty() ? "GET" : "POST";
  search.type = "application/octet-stream";
  search.timeout = 10min;
  net::Answer answer = net::call(search);
  if (!answer.ok()) return {{"error", std::format("{}: {}", url, answer.complaint())}};
  for (Json& match : answer.json.at("matches")) {
    (void)match.at("score").get<double>();
    match.emplace("server", url);
  }
  return output::with_names_restored(answer.json);
} catch (const Error& error) {
  return {{"error", error.what()}};
} catch (const Json::exception&) {
  return {{"error", url + ": its answer is not that of a library"}};
}

/// Those of the library's shards that no server answered for, if there are more of them than servers that failed.
std::vector<std::string> unserved_shards(const std::vector<Json>& answers, size_t failed) {
  std::set<std::string> all, served;
  for (const Json& answer : answers) {
    if (!answer.contains("shard")) continue;
    const library::Shard shard = library::Shard::parse(answer.at("shard").get<std::string>());
    served.insert(shard.text());
    for (int index = 0; index < shard.count; ++index) all.insert(library::Shard{index, shard.count}.text());
  }
  std::vector<std::string> unserved;
  std::ranges::set_difference(all, served, std::back_inserter(unserved));
  return unserved.size() > failed ? unserved : std::vector<std::string>();
}

}  // namespace

std::vector<std::string> shard_urls(const std::vector<std::string>& written) {
  if (written.size() > library::Shard::kMost) throw UsageError("over the limit of {} shards", library::Shard::kMost);
  std::vector<std::string> urls;
  for (const std::string& each : written) {
    std::string url(trim(each));
    while (url.ends_with('/')) url.pop_back();
    if ((!lower(url).starts_with("http://") && !lower(url).starts_with("https://")) || without_secrets(url) != url)
      throw UsageError("{} is not a server's URL, such as http://10.0.0.7:8750", quote(without_secrets(url)));
    if (std::ranges::count(urls, url) > 0) throw UsageError("{} is given twice", url);
    urls.push_back(std::move(url));
  }
  return urls;
}

Json search_shards(const std::vector<std::string>& urls, const net::Call& search, size_t limit) {
  const std::vector<Json> answers =
      in_parallel(urls.size(), std::ssize(urls), [&](size_t index) { return ask_shard(urls[index], search); });
  Json merged{{"query_duration", 0},
              {"matches", nullptr},
              {"origin", nullptr},
              {"first_seen", nullptr},
              {"missing_shards", Json::array()}};
  std::vector<Json> matches;
  size_t more = 0;
  std::vector<std::string> warnings, failures;
  for (size_t index = 0; const Json& answer : answers) {
    const std::string& url = urls[index++];
    if (answer.contains("error")) {
      merged["missing_shards"].push_back(url);
      warnings.push_back("a shard is missing, and its files were not searched: " +
                         failures.emplace_back(answer.at("error")));
      continue;
    }
    std::ranges::copy(answer.at("matches"), std::back_inserter(matches));
    std::ranges::copy(answer.value("missing_shards", Json::array()), std::back_inserter(merged["missing_shards"]));
    for (const std::string& warning : answer.value("warnings", std::vector<std::string>())) {
      if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
    }
    more += answer.value("more", size_t{0});
    merged["query_duration"] = answer.value("query_duration", 0.0);
    const Json first_seen = answer.value("first_seen", Json());
    if (!first_seen.is_null() && (merged["first_seen"].is_null() || first_seen < merged["first_seen"]))
      merged.update({{"origin", answer.at("origin")}, {"first_seen", first_seen}});
  }
  if (failures.size() == urls.size()) throw Error("{}", failures.front());
  for (const std::string& shard : unserved_shards(answers, failures.size())) {
    merged["missing_shards"].push_back(shard);
    warnings.push_back(std::format("shard {} is missing: no server answered for it", shard));
  }
  std::ranges::stable_sort(matches, std::greater(), [](const Json& match) { return match.at("score").get<double>(); });
  more += matches.size() - std::min(matches.size(), limit);
  matches.resize(std::min(matches.size(), limit));
  merged.update({{"matches", matches}, {"more", more}, {"warnings", warnings}});
  return merged;
}

}  // namespace saccade::cluster
