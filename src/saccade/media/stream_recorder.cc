#include "saccade/media/stream_recorder.h"

#include <fcntl.h>
#include <unistd.h>

#include <deque>
#include <mutex>

#include "saccade/base/clock.h"
#include "saccade/base/error.h"
#include "saccade/media/demuxer.h"

namespace saccade::media {
namespace {

constexpr int64_t kMostRingBytes = 48'000'000;
constexpr Seconds kSegmentLength = 60s;
constexpr Seconds kLongestSegment = 600s;  // for a camera that sends no keyframes
constexpr Seconds kLongestPause = 5s;      // within a segment

}  // namespace

using SharedCoding = std::shared_ptr<const AVCodecParameters>;

struct HeldPacket {
  PacketPtr data;
  SharedCoding coding;  ///< Another for each connection.
  Seconds time{};       ///< As well as was known when it came.
  int64_t number = 0;   ///< One more than that of the packet before, unless there is a break.
};

class SegmentWriter {
 public:
  SegmentWriter(const Path& file, const HeldPacket& first)
      : segment_{file, {first.time, first.time}}, origin_(first.data->pts) {
    AVFormatContext* output = nullptr;
    check(avformat_alloc_output_context2(&output, nullptr, "matroska", nullptr), file);
    output_.reset(output);
    AVStream* stream = avformat_new_stream(output, nullptr);
    check(avcodec_parameters_copy(stream->codecpar, first.coding.get()), file);
    stream->codecpar->codec_tag = 0;
    check(avio_open(&output->pb, ("file:" + file.string()).c_str(), AVIO_FLAG_WRITE), file);
    check(avformat_write_header(output, nullptr), file);
  }

  void write(HeldPacket held) {
    AVPacket& packet = *held.data;
    next_number_ = held.number + 1;
    packet.pts -= origin_;
    if (packet.pts < 0) return;  // it is of the group before
    segment_.span.end = std::max<Seconds>(segment_.span.end, segment_.span.start + Ticks(packet.pts + packet.duration));
    packet.dts = 0;  // live packets have none, and Matroska stores none
    packet.stream_index = 0;
    av_packet_rescale_ts(&packet, AV_TIME_BASE_Q, output_->streams[0]->time_base);
    check(av_write_frame(output_.get(), &packet), segment_.file);
  }

  [[nodiscard]] bool continues_with(const HeldPacket& held) const {
    const Seconds length = Ticks(held.data->pts - origin_);
    return held.number == next_number_ && length - segment_.span.length() < kLongestPause &&
           length < (is_keyframe(*held.data) ? kSegmentLength : kLongestSegment);
  }

  Segment flush() {
    check(av_write_frame(output_.get(), nullptr), segment_.file);
    avio_flush(output_->pb);
    check(output_->pb->error, segment_.file);
    segment_.bytes = avio_tell(output_->pb);
    return segment_;
  }

  Segment finish() {
    flush();
    check(av_write_trailer(output_.get()), segment_.file);
    output_.reset();
    if (const int descriptor = open(segment_.file.c_str(), O_RDONLY | O_CLOEXEC); descriptor >= 0) {
      sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);  // without waiting for a slow disk
      close(descriptor);
    }
    return segment_;
  }

  [[nodiscard]] const Segment& segment() const { return segment_; }

 private:
  Segment segment_;
  int64_t origin_;
  int64_t next_number_ = 0;
  OutputPtr output_;
};

struct StreamRecorder::State {
  /// Packets go by whole groups, so that whatever follows can start a segment.
  std::vector<HeldPacket> take_due() {
    const std::scoped_lock lock(mutex);
    std::vector<HeldPacket> due;
    while (!ring.empty()) {
      const bool starts_group = is_keyframe(*ring.front().data);
      const auto next =
          std::find_if(ring.begin() + 1, ring.end(), [](const HeldPacket& held) { return is_keyframe(*held.data); });
      const TimeSpan group{ring.front().time, (next == ring.end() ? ring.back() : *next).time};
      if (starts_group) {
        std::erase_if(wanted, [&](const TimeSpan& span) { return span.end < group.start; });
        taking = mode == Mode::kContinuous ||
                 std::ranges::any_of(wanted, [&](const TimeSpan& span) { return span.start <= group.end; });
      }
      if (starts_group && !taking && (next == ring.end() || group.end > ring.back().time - reach)) break;
      for (auto count = next - ring.begin(); count > 0; --count) {
        HeldPacket held = pop();
        if (taking) due.push_back(std::move(held));
      }
    }
    return due;
  }

  HeldPacket pop() {
    HeldPacket held = std::move(ring.front());
    ring.pop_front();
    bytes -= held.data->size;
    return held;
  }

  std::mutex mutex;
  Mode mode = Mode::kOff;
  Seconds reach{};
  std::vector<TimeSpan> wanted;
  SharedCoding coding;  ///< Null for a stream that cannot be recorded.
  std::string problem, pause_cause;
  Seconds paused_until{};
  std::optional<Seconds> origin;  ///< From stamps to Unix time.
  Seconds latest_stamp{};
  int64_t numbers = 0;
  std::deque<HeldPacket> ring;
  int64_t bytes = 0;

  // Only for the thread that writes.
  bool taking = false;  ///< The group that was last begun.
  std::optional<SegmentWriter> writer;
};

StreamRecorder::StreamRecorder() : state_(std::make_unique<State>()) {}
StreamRecorder::~StreamRecorder() = default;

void StreamRecorder::set_mode(Mode mode, Seconds reach) {
  const std::scoped_lock lock(state_->mutex);
  state_->mode = mode;
  state_->reach = reach;
  while (mode == Mode::kOff && !state_->ring.empty()) state_->pop();
}

void StreamRecorder::keep(TimeSpan span) {
  const std::scoped_lock lock(state_->mutex);
  std::vector<TimeSpan>& wanted = state_->wanted;
  if (state_->mode != Mode::kEvents || !state_->coding) return;
  if (wanted.empty() || span.start > wanted.back().end || span.end < wanted.back().start) wanted.push_back(span);
  wanted.back() = {std::min(wanted.back().start, span.start), std::max(wanted.back().end, span.end)};
}

void StreamRecorder::begin(const AVStream& stream) {
  const std::shared_ptr<AVCodecParameters> coding(avcodec_parameters_alloc(), FreeWith<avcodec_parameters_free>());
  check(avcodec_parameters_copy(coding.get(), stream.codecpar), "recording");
  const bool fits =
      avformat_query_codec(av_guess_format("mp4", nullptr, nullptr), coding->codec_id, FF_COMPLIANCE_NORMAL) == 1 &&
      coding->codec_id != AV_CODEC_ID_RAWVIDEO;
  const std::scoped_lock lock(state_->mutex);
  state_->coding = fits ? coding : nullptr;
  state_->problem =
      fits ? "" : std::format("its video is {}, which cannot be recorded as it is", avcodec_get_name(coding->codec_id));
  state_->origin.reset();
}

void StreamRecorder::add(const AVPacket& packet, Seconds arrival) {
  constexpr Seconds kClockStep = 20s;  // less may be the network's delay
  constexpr double kMostDrift = 0.005;
  State& state = *state_;
  const std::scoped_lock lock(state.mutex);
  ++state.numbers;
  const int64_t ticks = packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts;
  if (state.mode == Mode::kOff || !state.coding || ticks == AV_NOPTS_VALUE) return;
  // The promptest packets tell the time.
  const Seconds stamp = Ticks(ticks), step = stamp - std::exchange(state.latest_stamp, stamp);
  if (!state.origin || std::chrono::abs(arrival - stamp - *state.origin) > kClockStep) {
    state.origin = arrival - stamp;
    std::erase_if(state.wanted, [&](const TimeSpan& span) { return span.start > arrival; });
    ++state.numbers;
  } else {
    state.origin = std::min(arrival - stamp, *state.origin + kMostDrift * std::max<Seconds>(step, 0s));
  }
  state.ring.push_back({PacketPtr(av_packet_clone(&packet)), state.coding, *state.origin + stamp, state.numbers});
  state.ring.back().data->pts = ticks;
  for (state.bytes += packet.size; state.bytes > kMostRingBytes;) state.pop();
}

std::vector<Segment> StreamRecorder::write(const std::function<Path(Seconds)>& name_file, bool last) try {
  std::optional<SegmentWriter>& writer = state_->writer;
  std::vector<Segment> grown;
  const auto finish = [&] {
    if (writer) grown.push_back(writer->finish());
    writer.reset();
  };
  std::vector<HeldPacket> due = state_->take_due();
  if (real_clock().now() < state_->paused_until) return {};
  for (HeldPacket& held : due) {
    if (writer && !writer->continues_with(held)) finish();
    if (!writer && is_keyframe(*held.data)) writer.emplace(name_file(held.time), held);
    if (writer) writer->write(std::move(held));
  }
  if (last || !state_->taking || (writer && unix_time() - writer->segment().span.end > kSegmentLength)) finish();
  if (writer && !due.empty()) grown.push_back(writer->flush());
  return grown;
} catch (...) {
  state_->writer.reset();
  throw;
}

void StreamRecorder::pause(const std::string& cause, Seconds time) {
  const std::scoped_lock lock(state_->mutex);
  state_->pause_cause = "its video cannot be stored: " + cause;
  state_->paused_until = real_clock().now() + time;
}

void StreamRecorder::skip() {
  state_->take_due();
  state_->writer.reset();
}

Path StreamRecorder::open_file() const { return state_->writer ? state_->writer->segment().file : Path(); }

std::string StreamRecorder::problem() const {
  const std::scoped_lock lock(state_->mutex);
  constexpr Seconds kUntilNextTry = 10s;  // for the next keyframe
  if (state_->mode == Mode::kOff) return "";
  return !state_->pause_cause.empty() && real_clock().now() < state_->paused_until + kUntilNextTry ? state_->pause_cause
                                                                                                   : state_->problem;
}

}  // namespace saccade::media
