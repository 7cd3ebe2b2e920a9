#pragma once

#include <functional>

#include "saccade/media/decimator.h"
#include "saccade/media/quiet_watch.h"

namespace saccade::media {

/// Gives a decoder no more of a stream's packets than the demand needs.
class PacketFeeder {
 public:
  using Source = std::function<std::optional<Demuxer::Packet>()>;
  /// The demuxer and the decoder must outlive it.
  PacketFeeder(const Demuxer& demuxer, Decoder& decoder, bool always_rough, Source source);

  /// With `rough`, the frames will be shrunk so far that their block edges need no smoothing.
  void set_demand(const Demand& demand, bool rough);
  /// For each decoded picture: whether it is in demand.
  bool take(Seconds time) { return decimator_.take(time); }
  /// Makes it the next packet.
  void put_back(PacketPtr packet) { returned_.push_front(std::move(packet)); }

  /// One step, for whenever the decoder has no picture ready. False once it has been sent the end.
  bool feed();
  [[nodiscard]] Seconds quiet() const { return watch_.quiet(); }

 private:
  PacketPtr next_packet();
  void route(PacketPtr packet);
  void pass_over_tail();

  const AVCodecParameters& stream_;
  Decoder& decoder_;
  Source source_;
  Decimator decimator_;
  QuietWatch watch_;
  Demand demand_;
  bool always_rough_;
  bool rough_ = false;

  std::deque<PacketPtr> returned_;  ///< To be read before the source. A null one is the end.
  std::deque<PacketPtr> tail_;      ///< Unwanted packets, which are needed only if a wanted one follows in their group.
  PacketPtr due_;                   ///< To be sent after the tail.
  Decoder::Shortcuts due_shortcuts_;
  PacketPtr first_watched_;  ///< While the decoder is being drained.
  Seconds latest_wanted_{};
  int64_t trial_packets_ = 0;
  bool ending_ = false, ended_ = false;
};

}  // namespace saccade::media
