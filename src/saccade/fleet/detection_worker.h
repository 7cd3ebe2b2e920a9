#pragma once

#include <deque>

#include "saccade/fleet/detection_task.h"
#include "saccade/fleet/wakeup.h"
#include "saccade/net/mesh.h"

namespace saccade::fleet {

/// A helper's side of a HelperPool: it answers probes and carries out tasks. For the thread that has the socket.
class DetectionWorker {
 public:
  /// Each reply notifies `wakeup`, which must outlive it.
  DetectionWorker(int threads, const Wakeup& wakeup) : threads_(threads), wakeup_(wakeup), workers_(threads) {}

  /// Fewer than it was made with, or none.
  void offer_only(int threads) { offered_ = threads; }
  /// False if the message is not for a helper. A task fails at once if 64 are waiting.
  bool take(const std::string& peer, Message& message);
  void send_replies(net::Socket& socket);
  [[nodiscard]] int64_t done() const { return done_; }

 private:
  void reply(const std::string& peer, const Message& message);

  int threads_, offered_ = threads_;
  const Wakeup& wakeup_;
  inference::ModelPool pool_;
  std::atomic<int> unfinished_ = 0;
  std::atomic<int64_t> done_ = 0;
  std::mutex mutex_;
  std::vector<net::Socket::Message> replies_;
  ThreadPool workers_;
};

}  // namespace saccade::fleet
