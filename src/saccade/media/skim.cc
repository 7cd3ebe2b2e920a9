#include "saccade/media/skim.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <filesystem>

#include "saccade/base/error.h"
#include "saccade/media/clock_survey.h"
#include "saccade/media/decoder.h"

namespace saccade::media {
namespace {

constexpr Seconds kLongestKeyframeSearch = 12s;  // a little over the longest interval that encoders use by default
constexpr int kMostPacketsHeldBack = 32;

/// Adds keyframes to a skim that has its first frame.
class Skimmer {
 public:
  Skimmer(const std::string& file, const StopFlag* stop, const Keep& keep, Skim& skim)
      : demuxer_(file, std::nullopt, stop), keep_(keep), video_(skim.video), frames_(skim.frames) {}

  void run(int most) {
    if (const std::optional<int64_t> bytes = demuxer_.mpeg_stream_bytes()) {
      spread_by_bytes(survey_clock(demuxer_, *bytes), most);
    } else {
      spread_by_time(most);
    }
  }

 private:
  using Packet = Demuxer::Packet;

  /// Calls `take` with each of the stamps that divide the video evenly, unless the frames so far have passed it.
  template <class Take>
  void for_each_target(Seconds length, int most, Take take) {
    const int count = static_cast<int>(std::clamp(std::ceil(length / demuxer_.step()), 0.0, 1.0 * most));
    for (int i = 1; i < count && !demuxer_.stopped(); ++i) {
      if (const Seconds time = length * i / count; time > frames_.back().time) take(video_.origin + time);
    }
  }

  void spread_by_time(int most) {
    Seconds length = demuxer_.promised_duration().value_or(*video_.header_duration);
    // The container's length may be the sound's, or count from a zero long before the first frame.
    if (const std::optional<Packet> last = keyframe_near(video_.origin + length, Demuxer::Side::kBefore)) {
      length = std::min(length, (*last->stamp_in_file() - video_.origin) * most / (most - 1));
    }
    const Seconds last_trusted = demuxer_.indexed_jump().value_or(Seconds::max());  // seeking loaded the index
    length = std::min(length, last_trusted - video_.origin);
    for_each_target(length, most, [&](Seconds target) {
      for (const Demuxer::Side side : {Demuxer::Side::kBefore, Demuxer::Side::kAfter}) {
        const std::optional<Packet> key = keyframe_near(target, side);
        // An index may hold the times of decoding, which come a little before those of showing.
        if (key && *key->stamp_in_file() <= last_trusted + 1s && add(*key)) break;
      }
    });
  }

  // Such streams have no index, and FFmpeg's own search is lost if their clock jumps.
  void spread_by_bytes(const std::vector<ClockReading>& steady, int most) {
    if (steady.empty()) return;
    for_each_target(steady.back().stamp - video_.origin, most, [&](Seconds target) {
      const auto after = std::ranges::find_if(steady, [&](const ClockReading& one) { return one.stamp > target; });
      if (after == steady.begin() || after == steady.end()) return;
      const ClockReading& before = *std::prev(after);
      const double share = (target - before.stamp) / (after->stamp - before.stamp);
      if (!demuxer_.seek_byte(std::llround(std::lerp(before.byte, after->byte, share)))) return;
      const std::optional<Packet> key = next_keyframe();
      if (key && *key->stamp_in_file() <= steady.back().stamp) add(*key);
    });
  }

  std::optional<Packet> keyframe_near(Seconds stamp, Demuxer::Side side) {
    return demuxer_.seek(stamp, side) ? next_keyframe() : std::nullopt;
  }

  /// The next whole keyframe that has a stamp.
  std::optional<Packet> next_keyframe() {
    for (Seconds passed{}; passed <= kLongestKeyframeSearch; passed += demuxer_.step()) {
      std::optional<Packet> packet = demuxer_.read();
      if (!packet || packet->placement.jump != 0s) break;
      const int flags = packet->data->flags & (AV_PKT_FLAG_KEY | AV_PKT_FLAG_DISCARD | AV_PKT_FLAG_CORRUPT);
      if (flags == AV_PKT_FLAG_KEY && packet->stamp_in_file()) return packet;
    }
    return std::nullopt;
  }

  /// False if the keyframe is no later than the last, or cannot be decoded whole.
  bool add(const Packet& key) {
    const auto is_new = [&](Seconds time) { return time > frames_.back().time + demuxer_.step() / 2; };
    if (!is_new(*key.stamp_in_file() - video_.origin)) return false;
    std::optional<Frame> frame = decode(key);
    if (!frame || !is_new(frame->time)) return false;
    frame->size = video_.size;
    frame->orientation = video_.orientation;
    frame->index = std::max<int64_t>(frames_.back().index + 1, std::llround(frame->time / demuxer_.step()));
    frames_.push_back(keep_(std::move(*frame)));
    return true;
  }

  std::optional<Frame> decode(const Packet& key) {
    constexpr Seconds kMark = 1s;  // comes back as the arrival of the packet's own picture
    key.data->opaque = std::bit_cast<void*>(kMark);
    Decoder decoder(demuxer_, 1, "");
    decoder.send(key.data.get(), {});
    // Without a stamp for showing it, as in AVI, a picture is timed by the later packet that releases it.
    int followers = key.data->pts == AV_NOPTS_VALUE ? kMostPacketsHeldBack : 0;
    for (bool drained = false;;) {
      while (decoder.advance()) {
        Frame frame = decoder.frame();
        if (std::exchange(frame.arrival, 0s) != kMark) continue;
        if (decoder.damaged()) return std::nullopt;
        frame.time += decoder.lead_in() - key.placement.shift - video_.origin;
        return frame;
      }
      if (drained) return std::nullopt;
      const std::optional<Packet> next = followers-- > 0 ? demuxer_.read() : std::nullopt;
      drained = !next;
      if (drained && key.data->pts == AV_NOPTS_VALUE) return std::nullopt;
      decoder.send(next ? next->data.get() : nullptr, {});
    }
  }

  Demuxer demuxer_;
  const Keep& keep_;
  const VideoInfo& video_;
  std::vector<Frame>& frames_;
};

Skim first_frame_of(const std::string& file, const StopFlag* stop) {
  VideoReader reader(file, {.stop = stop});
  return {reader.info(), {reader.next().value()}};
}

}  // namespace

Skim skim(const std::string& file, int most, const StopFlag* stop, const Keep& keep) {
  Skim result = first_frame_of(file, stop);
  result.frames.front() = keep(result.frames.front());
  if (most < 1) result.frames.clear();
  const VideoInfo& video = result.video;
  std::error_code no_file;
  const bool read_once = video.live || std::filesystem::is_other(file, no_file);  // as a pipe is
  if (most <= 1 || read_once || video.header_duration.value_or(0s) * video.header_rate < 1.5s) return result;
  try {
    Skimmer(file, stop, keep, result).run(most);
  } catch (const Error&) {
    if (stop == nullptr || !stop->requested()) throw;
  }
  return result;
}

}  // namespace saccade::media
