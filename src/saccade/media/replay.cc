#include "saccade/media/replay.h"

namespace saccade::media {

void Replay::push(const AVPacket* packet) {
  const std::scoped_lock lock(mutex_);
  packets_.emplace_back(packet != nullptr ? av_packet_clone(packet) : nullptr);
}

std::optional<Frame> Replay::next(Seconds until) {
  while (!holding_ && !decoder_.advance()) {
    std::unique_lock lock(mutex_);
    if (packets_.empty()) return std::nullopt;
    const PacketPtr packet = std::move(packets_.front());
    packets_.pop_front();
    lock.unlock();
    decoder_.send(packet.get(), {});
  }
  holding_ = decoder_.time() >= until;
  return holding_ ? std::nullopt : std::optional(decoder_.frame());
}

}  // namespace saccade::media
