#pragma once

#include <deque>
#include <mutex>
#include <optional>

#include "saccade/media/decoder.h"

namespace saccade::media {

/// A second decoder that follows the first at a distance and takes no shortcuts.
class Replay {
 public:
  explicit Replay(const Demuxer& source) : decoder_(source, 1, "") {}

  /// No packet means the end.
  void push(const AVPacket* packet);
  std::optional<Frame> next(Seconds until);

 private:
  std::mutex mutex_;
  std::deque<PacketPtr> packets_;
  Decoder decoder_;
  bool holding_ = false;
};

}  // namespace saccade::media
