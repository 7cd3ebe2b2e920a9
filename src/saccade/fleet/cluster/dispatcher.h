#pragma once

#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <random>

#include "saccade/base/stop.h"
#include "saccade/fleet/cluster/farm_messages.h"
#include "saccade/net/mesh.h"

namespace saccade::cluster {

/// Hands errands to the workers that have joined, by their steps' signatures. That of a worker which leaves goes to
/// another. For any thread.
class Dispatcher {
 public:
  Dispatcher(const net::Address& listen, const std::string& key);

  [[nodiscard]] const net::Address& address() const { return address_; }
  int workers_for(const std::string& step);
  /// Waits for the reply. Nothing on a stop, or if the step has had no worker for `patience`. Throws if its worker
  /// dies.
  std::optional<std::string> call(const std::string& step, const std::string& errand, Seconds patience,
                                  const StopFlag* stop);

 private:
  struct Errand {
    int64_t ticket = 0;
    std::string step, bytes;
    std::string worker;
    Seconds confirmed{};  ///< When its worker last said that it had it.
    std::optional<std::string> reply;
  };
  struct Hand {
    std::string step;
    Seconds heard{};
  };

  void hear(const std::string& peer, FarmMessage message);
  void run(const std::stop_token& stop);

  net::Mesh mesh_;
  net::Socket socket_;
  net::Address address_;
  std::mutex mutex_;
  std::condition_variable replied_;
  std::list<Errand> errands_;
  std::map<std::string, Hand> hands_;             ///< By peer.
  int64_t last_ticket_ = std::random_device()();  ///< An earlier coordinator's workers may still reply.
  std::jthread thread_;
};

}  // namespace saccade::cluster
