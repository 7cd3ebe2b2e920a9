#include "saccade/server/search_queue.h"

#include <sys/resource.h>
#include <unistd.h>

#include <future>

#include "saccade/base/text.h"
#include "saccade/fleet/cluster/shard_search.h"
#include "saccade/library/results.h"
#include "saccade/library/shard.h"
#include "saccade/server/exchange.h"
#include "saccade/server/served_library.h"
#include "saccade/server/upload.h"

namespace saccade::server {
namespace {

constexpr int kMostSearchClients = 4;
constexpr auto kLongestWaitForTurn = 30s;
constexpr auto kLookUpEvery = 100ms;

library::SearchOptions search_options(const net::Request& request) {
  using library::kModeNames;
  library::SearchOptions options;
  const auto* const mode = std::ranges::find(kModeNames, lower(text_parameter(request, "mode", kModeNames.front())));
  if (mode == kModeNames.end())
    throw UsageError("mode: choose from {}", join({kModeNames.begin(), kModeNames.end()}, ", "));
  options.mode = static_cast<library::Mode>(mode - kModeNames.begin());
  options.limit = whole_parameter(request, "limit", 1, 200).value_or(options.limit);
  for (const auto& [name, value] : request.query) {
    if (name == "tag") options.tags.insert(library::tag_of(value));
  }
  options.tags.erase("");
  options.text = trim(text_parameter(request, "text", ""));
  if (upload_size(request) == 0 && options.tags.empty() && options.text.empty())
    throw UsageError("post a video or picture as the body, or give a tag or text");
  return options;
}

}  // namespace

std::shared_ptr<void> SearchQueue::take_seat() {
  const int clients = ++clients_;
  std::shared_ptr<void> seat(&clients_, [](std::atomic<int>* taken) { --*taken; });
  if (clients > kMostSearchClients)
    throw HttpError(503, std::format("over the limit of {} searches at once; try again soon", kMostSearchClients));
  return seat;
}

net::Response SearchQueue::ask_shards(const net::Request& request, const std::vector<std::string>& urls,
                                      const std::string& token) {
  const size_t limit = search_options(request).limit;
  const std::shared_ptr<void> seat = take_seat();
  std::optional<Upload> upload;
  if (upload_size(request) > 0) upload.emplace(request, stop_);
  net::Call search{.token = token, .upload = upload ? upload->path() : "", .stop = &stop_};
  for (const char* name : {"mode", "limit", "tag", "text"}) {
    const auto [first, last] = request.query.equal_range(name);
    search.query.insert(first, last);
  }
  try {
    return json_response(cluster::search_shards(urls, search, limit));
  } catch (const Error& error) {
    throw HttpError(502, error.what());
  }
}

net::Response SearchQueue::answer(const net::Request& request, const Path& folder) {
  const library::SearchOptions options = search_options(request);
  const bool has_file = upload_size(request) > 0;
  const std::shared_ptr<void> seat = take_seat();

  StopFlag cancel;
  library::Library library = open_library(folder, cancel);
  if (options.mode == library::Mode::kPeople && library.index_of(library::Library::kFaces) == nullptr)
    throw HttpError(409, "the library has no faces; 'saccade add --faces' looks for them");
  std::optional<Upload> upload;
  if (has_file) upload.emplace(request, stop_);
  const auto search = [&] {
    try {
      return library::search(library, upload ? upload->path() : "", options);
    } catch (const std::exception& error) {
      if (!upload || upload->without_path(error.what()) == error.what()) throw;
      throw HttpError(422, upload->without_path(error.what()));
    }
  };
  const library::SearchResults results = run(request, search, cancel);
  output::Json json = json_of(results);
  if (const auto shard = library::Shard::of(library)) json["shard"] = shard->text();
  json["warnings"] = output::Json::array();
  for (const std::string& warning : results.warnings)
    json["warnings"].push_back(upload ? upload->without_path(warning) : warning);
  return json_response(json);
}

void SearchQueue::check_wanted(const net::Request& request) const {
  if (stop_.requested()) throw HttpError(503, "the server is stopping");
  if (request.abandoned()) throw HttpError(400, "the connection was closed");
}

std::unique_lock<std::timed_mutex> SearchQueue::await_turn(const net::Request& request) {
  std::unique_lock turn(turn_, std::defer_lock);
  for (auto waited = 0ms; !turn.try_lock_for(kLookUpEvery); waited += kLookUpEvery) {
    check_wanted(request);
    if (waited >= kLongestWaitForTurn) throw HttpError(503, "another search is still running; try again soon");
  }
  return turn;
}

library::SearchResults SearchQueue::run(const net::Request& request,
                                        const std::function<library::SearchResults()>& search, StopFlag& cancel) {
  constexpr int kNiceness = 10;
  const std::unique_lock turn = await_turn(request);
  std::future<library::SearchResults> results = std::async(std::launch::async, [&] {
    setpriority(PRIO_PROCESS, gettid(), std::max(kNiceness, getpriority(PRIO_PROCESS, gettid())));
    return search();
  });
  try {
    while (results.wait_for(kLookUpEvery) != std::future_status::ready) check_wanted(request);
  } catch (const HttpError&) {
    cancel.request();
    results.wait();
    throw;
  }
  return results.get();
}

}  // namespace saccade::server
