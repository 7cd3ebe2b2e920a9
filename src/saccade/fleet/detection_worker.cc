#include "saccade/fleet/detection_worker.h"

namespace saccade::fleet {

bool DetectionWorker::take(const std::string& peer, Message& message) {
  using enum Message::Kind;
  constexpr int kMostUnfinished = 64;  // their senders would have given up on more
  if (message.kind == kProbe) {
    const bool able = inference::StagedDetector::can_run({.kind = inference::RuntimeOptions::Kind::kNative});
    reply(peer, {.kind = kOffer,
                 .subject = detector_digest(),
                 .number = able ? std::min(offered_, threads_) : 0,
                 .sent = message.sent});
    return true;
  }
  if (message.kind != kDetect) return false;
  if (unfinished_ >= kMostUnfinished) {
    reply(peer, {.kind = kDetected, .number = message.number});
    return true;
  }
  ++unfinished_;
  workers_.submit([this, peer, task = std::move(message), arrival = real_clock().now()] {
    const Seconds start = real_clock().now();
    Message answer{.kind = kDetected, .number = task.number, .sent = start - arrival};
    try {
      answer.payload = carry_out(task.payload, pool_);
      ++done_;
    } catch (const std::exception& error) {
      answer.subject = error.what();
    }
    answer.coding = real_clock().now() - start;
    --unfinished_;
    reply(peer, answer);
  });
  return true;
}

void DetectionWorker::reply(const std::string& peer, const Message& message) {
  const std::scoped_lock lock(mutex_);
  replies_.push_back({peer, encode(message)});
  wakeup_.notify();
}

void DetectionWorker::send_replies(net::Socket& socket) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [peer, body] : std::exchange(replies_, {})) socket.send(body, peer);
}

}  // namespace saccade::fleet
