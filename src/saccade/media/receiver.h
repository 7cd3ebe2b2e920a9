#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "saccade/media/demuxer.h"

namespace saccade::media {

/// Takes packets off a source as they come, on a thread of its own, so that a busy reader never holds up a camera.
/// A file is played at its own pace. When packets have waited too long, they are dropped up to a keyframe.
class Receiver {
 public:
  /// The demuxer must outlive it, and is not to be read from by others.
  Receiver(Demuxer& demuxer, LiveOptions options);
  ~Receiver();

  /// Waits for a packet. Nothing once the source has ended.
  std::optional<Demuxer::Packet> read();
  [[nodiscard]] int64_t dropped() const { return dropped_; }

 private:
  void receive();
  void push(Demuxer::Packet packet);
  Demuxer::Packet pop();

  Demuxer& demuxer_;
  LiveOptions options_;

  std::atomic<int64_t> dropped_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Demuxer::Packet> packets_;
  int64_t bytes_ = 0;
  bool awaiting_key_ = false;
  bool ended_ = false;
  std::jthread thread_;
};

}  // namespace saccade::media
