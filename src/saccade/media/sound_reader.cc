#include "saccade/media/sound_reader.h"

extern "C" {
#include <libswresample/swresample.h>
}

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "saccade/base/error.h"
#include "saccade/media/ffmpeg.h"
#include "saccade/media/picture_source.h"

namespace saccade::media {

class SoundReader::Source {
 public:
  Source(const std::string& file, int sample_rate, Timing timing) : rate_(sample_rate), timing_(timing) {
    if (sample_rate < 1) throw UsageError("a sample rate must be positive, not {}", sample_rate);
    if (needs_picture_source(file)) return;
    start_ffmpeg();
    AVFormatContext* opened = nullptr;
    check(avformat_open_input(&opened, ("file:" + file).c_str(), nullptr, nullptr), file);
    input_.reset(opened);
    avformat_find_stream_info(opened, nullptr);
    const AVCodec* codec = nullptr;
    const int main = av_find_best_stream(opened, AVMEDIA_TYPE_AUDIO, -1, -1, &codec, 0);
    for (AVStream* stream : std::span(opened->streams, opened->nb_streams)) {
      if (!origin_ && is_picture_track(*stream)) origin_ = time_of(stream->start_time, *stream);
      if (stream->index != main) stream->discard = AVDISCARD_ALL;
    }
    if (main == AVERROR_STREAM_NOT_FOUND) return;
    check(main, file);

    stream_ = opened->streams[main];
    decoder_.reset(avcodec_alloc_context3(codec));
    check(avcodec_parameters_to_context(decoder_.get(), stream_->codecpar), file);
    decoder_->pkt_timebase = stream_->time_base;
    check(avcodec_open2(decoder_.get(), codec, nullptr), file);
    ended_ = false;
  }

  [[nodiscard]] bool has_sound() const { return stream_ != nullptr; }
  [[nodiscard]] Seconds lead() const { return lead_; }

  std::vector<float> read(size_t count) {
    std::vector<float> samples;
    while (samples.size() < count) {
      const size_t wanted = count - samples.size();
      if (silence_ > 0) {
        const size_t zeros = std::min(silence_, wanted);
        samples.resize(samples.size() + zeros);
        silence_ -= zeros;
      } else if (!ready_.empty()) {
        const std::span<const float> taken = ready_.first(std::min(ready_.size(), wanted));
        samples.insert(samples.end(), taken.begin(), taken.end());
        ready_ = ready_.subspan(taken.size());
      } else if (ended_) {
        break;
      } else {
        refill();
      }
    }
    return samples;
  }

 private:
  static std::optional<Seconds> time_of(int64_t stamp, const AVStream& stream) {
    return stamp == AV_NOPTS_VALUE ? std::nullopt : std::optional(Seconds(stamp * av_q2d(stream.time_base)));
  }

  void refill() {
    if (!decode()) {
      ended_ = true;
      if (swr_is_initialized(resampler_.get()) != 0) convert(nullptr);
      return;
    }
    if (frame_->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
      av_channel_layout_default(&frame_->ch_layout, frame_->ch_layout.nb_channels);
    // Broadcasts change their channels midway, which the first try finds out.
    if (!convert(frame_.get()) && !convert(frame_.get())) return;
    if (timing_ == Timing::kWithPictures) keep_time();
  }

  /// False at the end. A damaged packet gives no frame, and the next is tried.
  bool decode() {
    while (avcodec_receive_frame(decoder_.get(), frame_.get()) < 0) {
      if (draining_) return false;
      draining_ = av_read_frame(input_.get(), packet_.get()) < 0;
      if (draining_) {
        avcodec_send_packet(decoder_.get(), nullptr);
      } else if (packet_->stream_index == stream_->index && packet_->size > 0) {
        avcodec_send_packet(decoder_.get(), packet_.get());
      }
      av_packet_unref(packet_.get());
    }
    return true;
  }

  bool convert(const AVFrame* frame) {
    av_frame_unref(mono_.get());
    mono_->format = AV_SAMPLE_FMT_FLT;
    mono_->sample_rate = rate_;
    av_channel_layout_default(&mono_->ch_layout, 1);
    if (swr_convert_frame(resampler_.get(), mono_.get(), frame) < 0) {
      swr_close(resampler_.get());
      return false;
    }
    const std::span samples(reinterpret_cast<float*>(mono_->data[0]), mono_->nb_samples);
    std::ranges::replace_if(samples, [](float sample) { return !std::isfinite(sample); }, 0.0F);
    ready_ = samples;
    return true;
  }

  /// Puts silence before the new samples if they are late.
  void keep_time() {
    constexpr Seconds kJitter = 50ms;
    if (const std::optional<Seconds> stamp = time_of(frame_->best_effort_timestamp, *stream_)) {
      origin_ = origin_.value_or(*stamp);
      const Seconds late = *stamp - *origin_ - Seconds(1.0 * given_ / rate_);
      // As for pictures: broadcast clocks are reset freely, and in other files a gap is more likely a pause.
      const Seconds longest_gap = given_ > 0 && (input_->iformat->flags & AVFMT_TS_DISCONT) != 0 ? 10s : 10min;
      if (std::chrono::abs(late) > longest_gap || (given_ > 0 && late < -1s)) {
        *origin_ += late;
      } else if (late > (given_ > 0 ? kJitter : 0s)) {
        silence_ = std::lround(late.count() * rate_);
      } else if (given_ == 0) {
        *origin_ += late;
        lead_ = -late;
      }
    }
    given_ += silence_ + ready_.size();
  }

  int rate_;
  Timing timing_;
  InputPtr input_;
  const AVStream* stream_ = nullptr;
  CodecPtr decoder_;
  std::unique_ptr<SwrContext, FreeWith<swr_free>> resampler_{swr_alloc()};
  PacketPtr packet_{av_packet_alloc()};
  FramePtr frame_{av_frame_alloc()};
  FramePtr mono_{av_frame_alloc()};
  bool draining_ = false;
  bool ended_ = true;

  std::optional<Seconds> origin_;  ///< The stamp of the first sample.
  Seconds lead_{};
  size_t silence_ = 0;            ///< Samples of it to give before `ready_`.
  std::span<const float> ready_;  ///< What is left of `mono_`.
  size_t given_ = 0;              ///< Those two included.
};

SoundReader::SoundReader(const std::string& file, int sample_rate, Timing timing)
    : source_(std::make_unique<Source>(file, sample_rate, timing)) {}
SoundReader::SoundReader(SoundReader&&) noexcept = default;
SoundReader& SoundReader::operator=(SoundReader&&) noexcept = default;
SoundReader::~SoundReader() = default;

bool SoundReader::has_sound() const { return source_->has_sound(); }
Seconds SoundReader::lead() const { return source_->lead(); }
std::vector<float> SoundReader::read(size_t samples) { return source_->read(samples); }

}  // namespace saccade::media
