#pragma once

#include <algorithm>
#include <deque>

#include "saccade/base/clock.h"
#include "saccade/fleet/agent_messages.h"
#include "saccade/net/mesh.h"

namespace saccade::fleet {

/// How far another machine's clock is ahead of ours, from the quickest of the last round trips to it. The error is at
/// most half of that round trip, whatever either clock reads.
class ClockOffset {
 public:
  /// It was `theirs` there at some moment between `sent` and `received` here.
  void add(Seconds sent, Seconds theirs, Seconds received) {
    constexpr size_t kKept = 60;     // half a minute of pings, in which clocks drift little
    constexpr Seconds kDrift = 5ms;  // allowed for in that time
    const RoundTrip sample{received - sent, theirs - (sent + received) / 2};
    // Both cannot be true, so it is another clock now.
    if (!samples_.empty() && abs(sample.offset - quickest().offset) > (sample.time + quickest().time) / 2 + kDrift)
      samples_.clear();
    samples_.push_back(sample);
    if (samples_.size() > kKept) samples_.pop_front();
  }

  [[nodiscard]] std::optional<Seconds> value() const {
    return samples_.empty() ? std::nullopt : std::optional(quickest().offset);
  }
  [[nodiscard]] size_t samples() const { return samples_.size(); }

 private:
  struct RoundTrip {
    Seconds time, offset;
  };
  [[nodiscard]] const RoundTrip& quickest() const { return *std::ranges::min_element(samples_, {}, &RoundTrip::time); }

  std::deque<RoundTrip> samples_;
};

/// Sends frames to one stage of another agent, and restates their times by that one's clock. At most 4 are in flight
/// and 4 more wait, or 64 for a target that is held. Beyond that the oldest is dropped, so that results stay fresh.
class FrameSender {
 public:
  /// Both must outlive it.
  FrameSender(net::Mesh& mesh, const Clock& clock) : mesh_(mesh), clock_(clock) {}

  /// Throws if the address cannot be used.
  void set_target(const Target& target);
  /// Its `captured` is by our clock.
  void enqueue(Message message);
  /// Reads, pings and sends. Call it whenever its socket has a message, and several times a second. Gives any replies.
  std::vector<Message> poll();

  /// Null while it has no address.
  net::Socket* socket() { return socket_ ? &*socket_ : nullptr; }
  [[nodiscard]] bool is_connected() const { return offset_.value() && !is_cut(); }
  /// Nothing has come back for kCutAfter.
  [[nodiscard]] bool is_cut() const { return socket_ && clock_.now() - last_received_ > kCutAfter; }
  [[nodiscard]] bool is_idle() const { return (waiting_.empty() && in_flight_.empty()) || !is_connected(); }
  /// Adds what it has sent and dropped since it was last asked.
  void add_to(StageReport& report);

 private:
  static constexpr Seconds kCutAfter = 3s;  // six pings, since one or two may be stuck behind frames

  void send_waiting();

  net::Mesh& mesh_;
  const Clock& clock_;
  Target target_;
  std::optional<net::Socket> socket_;
  ClockOffset offset_;
  Seconds last_received_{}, pinged_ = -Seconds::max();
  std::deque<Message> waiting_;
  std::deque<Seconds> in_flight_;  ///< When each was sent.
  bool catching_up_ = false;
  int64_t sent_bytes_ = 0, dropped_ = 0;
};

}  // namespace saccade::fleet
