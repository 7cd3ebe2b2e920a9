#pragma once

#include <mutex>

#include "saccade/library/search.h"
#include "saccade/net/http_server.h"

namespace saccade::server {

/// Runs the library's searches one at a time, on one thread that gives way to the cameras. A few more may upload or
/// wait for a while; others get 503. A search ends when its client leaves or the server stops. For any thread.
class SearchQueue {
 public:
  /// `stop` must outlive it.
  explicit SearchQueue(const StopFlag& stop) : stop_(stop) {}

  net::Response answer(const net::Request& request, const Path& folder);

  /// Has other servers answer, which share this one's token.
  net::Response ask_shards(const net::Request& request, const std::vector<std::string>& urls, const std::string& token);

 private:
  std::shared_ptr<void> take_seat();
  /// Throws if the server is stopping, or the client has left.
  void check_wanted(const net::Request& request) const;
  std::unique_lock<std::timed_mutex> await_turn(const net::Request& request);
  /// `cancel` is the library's stop flag.
  library::SearchResults run(const net::Request& request, const std::function<library::SearchResults()>& search,
                             StopFlag& cancel);

  const StopFlag& stop_;
  std::atomic<int> clients_ = 0;
  std::timed_mutex turn_;
};

}  // namespace saccade::server
