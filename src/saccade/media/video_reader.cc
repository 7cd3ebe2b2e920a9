#include "saccade/media/video_reader.h"

#include <bit>

#include "saccade/base/error.h"
#include "saccade/media/damage.h"
#include "saccade/media/decimator.h"
#include "saccade/media/decoder.h"
#include "saccade/media/receiver.h"
#include "saccade/media/replay.h"

namespace saccade::media {

class VideoReader::State {
 public:
  State(const std::string& location, const ReaderOptions& options)
      : stop_(options.stop),
        rate_given_(options.rate.has_value()),
        always_rough_(options.rough),
        live_(options.live),
        demuxer_(location, options.rate, options.stop, options.live, options.source),
        decoder_(demuxer_, options.threads, options.hwaccel),
        decimator_(demuxer_.step()) {
    if (options.replay) replay_.emplace(demuxer_);
    const std::string codec = demuxer_.codec();
    const std::optional<Seconds> header_duration = demuxer_.expected_duration();
    const Seconds file_start = demuxer_.start();
    if (live_) receiver_.emplace(demuxer_, *live_);
    if (!decode()) {
      throw Error("{}: {}", demuxer_.name(),
                  stopped() ? "interrupted" : failure().value_or("no picture in it could be decoded"));
    }
    first_ = decoder_.frame();
    decimator_.take(first_->time);
    info_ = {.name = demuxer_.name(),
             .codec = codec,
             .size = first_->size,
             .header_rate = 1s / demuxer_.step(),
             .header_duration = header_duration,
             .live = demuxer_.live(),
             .has_sound = demuxer_.has_sound(),
             .orientation = first_->orientation,
             .timecode = demuxer_.timecode(),
             .lead_in = decoder_.lead_in(),
             .origin = first_stamp_ + decoder_.lead_in(),
             .file_start = file_start,
             .counts_from_zero = demuxer_.counts_from_zero()};
    if (packets_before_key_ > 0 && packets_before_key_ < packets_) {
      damage_.note(std::format("starts between keyframes; its first {} frames cannot be shown", packets_before_key_));
    }
    if (!options.hwaccel.empty() && options.hwaccel != "auto" && !decoder_.accelerated()) {
      damage_.note(std::format("no {} device could decode it, so software did", options.hwaccel));
    }
  }

  std::optional<Frame> next() {
    if (first_) return std::exchange(first_, std::nullopt);
    while (decode()) {
      passed_over_ = !decimator_.take(decoder_.time());
      if (!passed_over_) return decoder_.frame();
    }
    return std::exchange(passed_over_, false) ? std::optional(decoder_.frame()) : std::nullopt;
  }

  void set_demand(const Demand& demand) {
    decimator_.set_rate(demand.frames_per_second);
    rough_ = (info_.codec == "h264" || info_.codec == "hevc") && demand.shorter_side &&
             *demand.shorter_side * 2 <= info_.size.shorter();
  }

  [[nodiscard]] ReadTally tally() const {
    Damage damage = damage_;
    const Seconds duration = decoder_.end_time();
    const Seconds promised = demuxer_.promised_duration().value_or(0s) - spliced_ - decoder_.lead_in();
    if (demuxer_.failure()) {
      damage.note(std::format("reading stopped at {:.1f} s: {}", duration.count(), *demuxer_.failure()));
    } else if (ended_ && !stopped() && promised > duration + std::max<Seconds>(0.5s, 4 * demuxer_.step())) {
      damage.note(
          std::format("ends at {:.1f} s, though its header promises {:.1f} s", duration.count(), promised.count()));
    }
    if (ended_ && demuxer_.outlasted()) {
      damage.note(std::format(
          "another video stream goes on after {:.1f} s and was not read; joined recordings must be read one by one",
          duration.count()));
    }
    if (demuxer_.untimed() && !rate_given_ && decoder_.frames() > 1) {
      damage.note(
          std::format("states no frame rate, so {:.4g} was assumed; --fps gives the real one", info_.header_rate));
    }
    return {decoder_.frames(), decoder_.decoded_frames(), duration, damage.gaps(), damage.warnings(info_.name)};
  }

  [[nodiscard]] const VideoInfo& info() const { return info_; }
  Replay& replay() { return replay_.value(); }
  [[nodiscard]] Backlog backlog() const { return {delay_, receiver_ ? receiver_->dropped() : 0}; }
  [[nodiscard]] std::optional<std::string> failure() const {
    return undecodable_ ? "what it sends cannot be decoded" : demuxer_.failure();
  }

 private:
  [[nodiscard]] bool stopped() const { return stop_ != nullptr && stop_->requested(); }

  /// Moves the decoder to its next picture; false at the end.
  bool decode() {
    while (true) {
      const bool ready = decoder_.advance();
      const bool container_damaged = demuxer_.take_complaint();
      if ((decoder_.take_complaint() || container_damaged) && !stopped()) damage_.note_corruption(decoder_.time());
      if (ready) fruitless_since_.reset();
      if (ready || ended_) return ready;
      feed();
    }
  }

  std::optional<Demuxer::Packet> receive() {
    std::optional<Demuxer::Packet> packet = receiver_->read();
    if (!packet) return packet;
    packet->data->opaque = std::bit_cast<void*>(packet->arrival);
    delay_ = live_->clock->now() - packet->arrival;
    fruitless_since_ = fruitless_since_.value_or(packet->arrival);
    undecodable_ = packet->arrival - *fruitless_since_ > std::max<Seconds>(30s, live_->patience);
    if (undecodable_) demuxer_.cancel();
    return packet;
  }

  void feed() {
    std::optional<Demuxer::Packet> packet = receiver_ ? receive() : demuxer_.read();
    if (replay_) replay_->push(packet ? packet->data.get() : nullptr);
    if (!packet) {
      ended_ = true;
      return decoder_.send(nullptr, {});
    }
    const AVPacket& data = *packet->data;
    if (packets_ == 0) first_stamp_ = -packet->placement.shift;
    const bool unusable = (data.flags & (AV_PKT_FLAG_KEY | AV_PKT_FLAG_DISCARD)) == 0;
    if (packets_++ == packets_before_key_ && unusable) ++packets_before_key_;
    if ((data.flags & AV_PKT_FLAG_CORRUPT) != 0 && !stopped()) damage_.note_corruption(decoder_.time());
    damage_.note_jump(decoder_.end_time(), packet->placement.jump);
    spliced_ += packet->placement.jump;
    if (const Seconds gap = packet->placement.gap; gap > std::max<Seconds>(5s, 20 * demuxer_.step())) {
      const Seconds end =
          from_ticks(data.pts != AV_NOPTS_VALUE ? data.pts : data.dts).value_or(0s) - decoder_.lead_in();
      damage_.note_gap({end - gap, end});
    }

    // The first packets show whether the stamps can be trusted, and make the result the same for any thread count.
    constexpr int64_t kTrialPackets = 24;
    Decoder::Shortcuts shortcuts{.rough = always_rough_};
    if (packets_ > kTrialPackets + packets_before_key_) {
      const std::optional<Seconds> time = decoder_.foresee(data);
      shortcuts = {.spare = time && decimator_.is_spare(*time), .rough = rough_ || always_rough_};
    }
    decoder_.send(&data, shortcuts);
  }

  const StopFlag* stop_;
  bool rate_given_;
  bool always_rough_;
  std::optional<LiveOptions> live_;
  Demuxer demuxer_;
  std::optional<Receiver> receiver_;
  Decoder decoder_;
  Decimator decimator_;
  std::optional<Replay> replay_;
  Damage damage_;
  VideoInfo info_;
  std::optional<Frame> first_;
  int64_t packets_ = 0;
  int64_t packets_before_key_ = 0;
  Seconds first_stamp_{};
  Seconds spliced_{};
  Seconds delay_{};
  std::optional<Seconds> fruitless_since_;
  bool undecodable_ = false;
  bool rough_ = false;
  bool passed_over_ = false;
  bool ended_ = false;
};

VideoReader::VideoReader(const std::string& location, const ReaderOptions& options)
    : location_(location), options_(options), state_(std::make_unique<State>(location, options)) {}
VideoReader::~VideoReader() = default;

const VideoInfo& VideoReader::info() const { return state_->info(); }

std::unique_ptr<VideoReader> VideoReader::open_again() const {
  if (std::error_code is_a_url; info().live || !std::filesystem::is_regular_file(location_, is_a_url)) return nullptr;
  ReaderOptions options = options_;
  options.replay = false;
  return std::make_unique<VideoReader>(location_, options);
}
void VideoReader::set_demand(const Demand& demand) { state_->set_demand(demand); }
std::optional<Frame> VideoReader::next() { return state_->next(); }
std::optional<Frame> VideoReader::replay(Seconds until) { return state_->replay().next(until); }
VideoReader::Backlog VideoReader::backlog() const { return state_->backlog(); }
std::optional<std::string> VideoReader::failure() const { return state_->failure(); }
ReadTally VideoReader::tally() const { return state_->tally(); }

}  // namespace saccade::media
