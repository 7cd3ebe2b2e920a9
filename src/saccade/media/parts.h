#pragma once

#include <deque>
#include <vector>

#include "saccade/media/demuxer.h"

namespace saccade::media {

/// A stretch of a video that can be decoded by itself.
struct Part {
  /// From a keyframe. If pictures after the next part's keyframe are shown before it, both parts have their packets.
  std::vector<PacketPtr> packets;
  std::vector<Seconds> stamps;  ///< Of the pictures that are its own, in the order shown. Never empty.
  int64_t first_frame = 0;
};

/// Divides a video at its keyframes, for as long as its packets alone tell which pictures there will be.
class Divider {
 public:
  /// `first_stamp` is that of the first picture that is shown. The demuxer must be unread, and outlive this.
  Divider(Demuxer& demuxer, Seconds first_stamp) : demuxer_(demuxer), first_stamp_(first_stamp) {}

  /// Nothing at the end, or before anything that a VideoReader would warn of.
  std::optional<Part> next();
  /// The first frame that no part has, if the end was not reached.
  [[nodiscard]] std::optional<int64_t> irregular_from() const {
    return irregular_ ? std::optional(frames_) : std::nullopt;
  }

 private:
  /// Null past the end, or past an irregularity.
  const AVPacket* peek(size_t ahead);
  [[nodiscard]] bool is_shown(const AVPacket& packet) const;

  Demuxer& demuxer_;
  Seconds first_stamp_;
  std::deque<PacketPtr> waiting_;
  size_t waiting_bytes_ = 0;
  Seconds latest_{};
  int64_t frames_ = 0;
  bool ended_ = false;
  bool irregular_ = false;
};

}  // namespace saccade::media
