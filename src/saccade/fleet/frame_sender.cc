#include "saccade/fleet/frame_sender.h"

#include "saccade/base/error.h"

namespace saccade::fleet {

void FrameSender::set_target(const Target& target) {
  catching_up_ = catching_up_ || target.hold;
  if (std::exchange(target_, target).address == target.address) return;
  socket_.reset();
  offset_ = {};
  in_flight_.clear();
  last_received_ = clock_.now();
  if (!target.address.empty()) socket_ = mesh_.connect(net::Address::parse(target.address), kLargestFrameMessage);
}

void FrameSender::enqueue(Message message) {
  constexpr size_t kMostWaiting = 4;  // covers a short stall without going stale
  constexpr size_t kMostHeld = 64;    // covers the start of a partition
  message.subject = target_.stage;
  waiting_.push_back(std::move(message));
  for (; waiting_.size() > (catching_up_ ? kMostHeld : kMostWaiting); waiting_.pop_front()) ++dropped_;
}

std::vector<Message> FrameSender::poll() {
  constexpr Seconds kPingPeriod = 0.5s;  // several to each kCutAfter
  constexpr size_t kFirstPings = 3;
  std::vector<Message> replies;
  if (!socket_) return replies;
  while (const std::optional<net::Socket::Message> received = socket_->receive()) try {
      Message message = decode(received->body);
      last_received_ = clock_.now();
      if (message.kind == Message::Kind::kPong) {
        offset_.add(message.sent, message.captured, last_received_);
        // The first round trip includes the handshake, so it says little.
        if (offset_.samples() < kFirstPings) pinged_ = -Seconds::max();
      }
      if (message.kind == Message::Kind::kAck && !in_flight_.empty()) in_flight_.pop_front();
      if (message.kind == Message::Kind::kReply) replies.push_back(std::move(message));
    } catch (const Error&) {
      continue;  // if all are damaged, the link will count as cut
    }
  if (const Seconds now = clock_.now();
      now - pinged_ >= kPingPeriod && socket_->send(encode({.kind = Message::Kind::kPing, .sent = now})))
    pinged_ = now;
  if (is_connected()) send_waiting();
  return replies;
}

void FrameSender::send_waiting() {
  constexpr size_t kMostInFlight = 4;   // fills a link with a long delay, but builds no queue in it
  constexpr Seconds kAckTimeout = 10s;  // after which its acknowledgement went with a broken connection
  while (!in_flight_.empty() && clock_.now() - in_flight_.front() > kAckTimeout) in_flight_.pop_front();
  while (!waiting_.empty() && in_flight_.size() < kMostInFlight) {
    Message message = std::move(waiting_.front());
    waiting_.pop_front();
    message.captured += *offset_.value();
    message.sent = clock_.now() + *offset_.value();
    message.held = message.held || catching_up_;
    const std::string bytes = encode(message);
    if (bytes.size() > kLargestFrameMessage || !socket_->send(bytes)) {
      ++dropped_;
      continue;
    }
    in_flight_.push_back(clock_.now());
    sent_bytes_ += std::ssize(bytes);
  }
  catching_up_ = catching_up_ && !waiting_.empty();
}

void FrameSender::add_to(StageReport& report) {
  report.sent_bytes += std::exchange(sent_bytes_, 0);
  report.dropped += std::exchange(dropped_, 0);
}

}  // namespace saccade::fleet
