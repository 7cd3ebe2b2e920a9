#include "saccade/media/loudness.h"

extern "C" {
#include <libswresample/swresample.h>
}

#include <cmath>
#include <span>

#include "saccade/base/error.h"
#include "saccade/media/ffmpeg.h"

namespace saccade::media {
namespace {

class LoudnessMeter {
 public:
  void add(const AVFrame& frame, std::vector<float>& levels) {
    constexpr int kSampleRate = 8000, kSamples = kSampleRate / Loudness::kRate;
    const FramePtr mono(av_frame_alloc());
    mono->format = AV_SAMPLE_FMT_FLT;
    mono->sample_rate = kSampleRate;
    av_channel_layout_default(&mono->ch_layout, 1);
    // Broadcasts change their channels midway.
    if (swr_convert_frame(resampler_.get(), mono.get(), &frame) < 0) return swr_close(resampler_.get());
    for (const float sample : std::span(reinterpret_cast<const float*>(mono->data[0]), mono->nb_samples)) {
      energy_ += sample * sample;
      if (++count_ % kSamples == 0) levels.push_back(std::sqrt(std::exchange(energy_, 0) / kSamples));
    }
  }

 private:
  std::unique_ptr<SwrContext, FreeWith<swr_free>> resampler_{swr_alloc()};
  float energy_ = 0;
  int64_t count_ = 0;
};

}  // namespace

Loudness loudness_of(const std::string& file, const StopFlag* stop) {
  start_ffmpeg();
  AVFormatContext* opened = nullptr;
  check(avformat_open_input(&opened, ("file:" + file).c_str(), nullptr, nullptr), file);
  const InputPtr input(opened);
  avformat_find_stream_info(opened, nullptr);
  const AVCodec* codec = nullptr;
  const int main = av_find_best_stream(opened, AVMEDIA_TYPE_AUDIO, -1, -1, &codec, 0);
  Loudness loudness;
  for (AVStream* stream : std::span(opened->streams, opened->nb_streams)) {
    const AVMediaType type = stream->codecpar->codec_type;
    loudness.tracks += type == AVMEDIA_TYPE_AUDIO || type == AVMEDIA_TYPE_SUBTITLE ? 1 : 0;
    if (stream->index != main) stream->discard = AVDISCARD_ALL;
  }
  if (main == AVERROR_STREAM_NOT_FOUND) return loudness;
  check(main, file);

  const CodecPtr decoder(avcodec_alloc_context3(codec));
  check(avcodec_parameters_to_context(decoder.get(), opened->streams[main]->codecpar), file);
  check(avcodec_open2(decoder.get(), codec, nullptr), file);
  const PacketPtr packet(av_packet_alloc());
  const FramePtr frame(av_frame_alloc());
  LoudnessMeter meter;
  while ((stop == nullptr || !stop->requested()) && av_read_frame(opened, packet.get()) >= 0) {
    if (packet->stream_index == main) avcodec_send_packet(decoder.get(), packet.get());
    av_packet_unref(packet.get());
    while (avcodec_receive_frame(decoder.get(), frame.get()) >= 0) {
      if (frame->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
        av_channel_layout_default(&frame->ch_layout, frame->ch_layout.nb_channels);
      meter.add(*frame, loudness.levels);
    }
  }
  if (loudness.levels.empty()) throw Error("{}: its sound cannot be decoded", file);
  return loudness;
}

}  // namespace saccade::media
