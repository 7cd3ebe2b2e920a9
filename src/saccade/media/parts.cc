#include "saccade/media/parts.h"

#include <algorithm>

namespace saccade::media {
namespace {

// Each part pays for a new decoder and its buffers.
constexpr size_t kFewestPackets = 80;
constexpr size_t kAmpleBytes = size_t{16} << 20U;
constexpr size_t kMostPartPackets = 4000;
constexpr size_t kMostPartBytes = size_t{256} << 20U;

}  // namespace

const AVPacket* Divider::peek(size_t ahead) {
  while (waiting_.size() <= ahead && !ended_ && !irregular_) {
    std::optional<Demuxer::Packet> packet = demuxer_.read();
    irregular_ = demuxer_.take_complaint();
    if (!packet) {
      ended_ = true;
      const Seconds shortfall = demuxer_.promised_duration().value_or(0s) - latest_;
      irregular_ = irregular_ || demuxer_.failure() || demuxer_.outlasted() || demuxer_.untimed() ||
                   shortfall > 4 * demuxer_.step();
      break;
    }
    const AVPacket& data = *packet->data;
    irregular_ = irregular_ || data.pts == AV_NOPTS_VALUE || (data.flags & AV_PKT_FLAG_CORRUPT) != 0 ||
                 packet->placement.jump != 0s || packet->placement.gap > 5s || waiting_.size() > kMostPartPackets ||
                 waiting_bytes_ > kMostPartBytes;
    if (irregular_) break;
    latest_ = std::max<Seconds>(latest_, Ticks(data.pts + data.duration));
    waiting_bytes_ += data.size;
    waiting_.push_back(std::move(packet->data));
  }
  return ahead < waiting_.size() ? waiting_[ahead].get() : nullptr;
}

bool Divider::is_shown(const AVPacket& packet) const {
  constexpr uint8_t kShowFrame = 0x10;  // RFC 6386, 9.1
  const bool hidden = demuxer_.stream().codecpar->codec_id == AV_CODEC_ID_VP8 && (packet.data[0] & kShowFrame) == 0;
  return !hidden && (packet.flags & AV_PKT_FLAG_DISCARD) == 0;
}

std::optional<Part> Divider::next() {
  size_t length = 0;
  size_t bytes = 0;
  for (; const AVPacket* packet = peek(length); ++length) {
    const bool enough = length >= kFewestPackets || bytes >= kAmpleBytes;
    if (enough && is_keyframe(*packet) && is_shown(*packet)) break;
    bytes += packet->size;
  }
  const AVPacket* next_key = peek(length);
  size_t overlap = 0;
  if (next_key != nullptr) {
    constexpr size_t kDeepestReordering = 17;
    for (size_t i = 1; i <= kDeepestReordering && peek(length + i) != nullptr; ++i) {
      if (peek(length + i)->pts < next_key->pts) overlap = i + 1;
    }
  }
  if (irregular_ || length == 0) return std::nullopt;

  Part part{.first_frame = frames_};
  const int64_t from = frames_ == 0 ? std::chrono::round<Ticks>(first_stamp_).count() : waiting_.front()->pts;
  for (size_t i = 0; i < length + overlap; ++i) {
    const AVPacket& packet = *waiting_[i];
    if (is_shown(packet) && packet.pts >= from && (next_key == nullptr || packet.pts < next_key->pts))
      part.stamps.emplace_back(Ticks(packet.pts));
    irregular_ = irregular_ || (i < length && next_key != nullptr && packet.pts >= next_key->pts);
    part.packets.emplace_back(i < length ? waiting_[i].release() : av_packet_clone(&packet));
  }
  waiting_.erase(waiting_.begin(), waiting_.begin() + length);
  waiting_bytes_ -= bytes;
  std::ranges::sort(part.stamps);
  irregular_ = irregular_ || part.stamps.empty();
  if (irregular_) return std::nullopt;
  frames_ += std::ssize(part.stamps);
  return part;
}

}  // namespace saccade::media
