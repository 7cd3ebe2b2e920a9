#include "saccade/media/sound_track.h"

#include <algorithm>

#include "saccade/base/error.h"
#include "saccade/media/demuxer.h"

namespace saccade::media {

SoundTrack::SoundTrack(const std::string& file, Seconds origin) {
  find_runs(file, origin);
  AVFormatContext* input = nullptr;
  check(avformat_open_input(&input, ("file:" + file).c_str(), nullptr, nullptr), file);
  input_.reset(input);
  avformat_find_stream_info(input, nullptr);
  const int index = av_find_best_stream(input, AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0);
  check(index, file);
  stream_ = input->streams[index];

  const AVCodecParameters& coding = *stream_->codecpar;
  if (avformat_query_codec(av_guess_format("matroska", nullptr, nullptr), coding.codec_id, FF_COMPLIANCE_NORMAL) != 1) {
    const AVCodec* codec = avcodec_find_decoder(coding.codec_id);
    if (codec == nullptr)
      throw Error("{}: its sound ({}) can be neither copied nor decoded", file, avcodec_get_name(coding.codec_id));
    decoder_.reset(avcodec_alloc_context3(codec));
    check(avcodec_parameters_to_context(decoder_.get(), &coding), file);
    check(avcodec_open2(decoder_.get(), codec, nullptr), file);
    pcm_.reset(avcodec_parameters_alloc());
    pcm_->codec_type = AVMEDIA_TYPE_AUDIO;
    pcm_->codec_id = av_get_pcm_codec(static_cast<AVSampleFormat>(coding.format), 0);
    pcm_->sample_rate = coding.sample_rate;
    check(av_channel_layout_copy(&pcm_->ch_layout, &coding.ch_layout), file);
  }
  read();
}

void SoundTrack::find_runs(const std::string& file, Seconds origin) {
  Demuxer pictures(file, std::nullopt, nullptr);
  std::optional<Seconds> offset;
  while (const std::optional<Demuxer::Packet> packet = pictures.read()) {
    const AVPacket& data = *packet->data;
    const std::optional<Seconds> stamp = from_ticks(data.pts != AV_NOPTS_VALUE ? data.pts : data.dts);
    if (!stamp) continue;
    offset = offset.value_or(-origin - packet->placement.shift);
    const Seconds time = *stamp + *offset;
    if (runs_.empty() || packet->placement.jump != 0s) {
      if (!runs_.empty()) runs_.back().span.end = time;
      runs_.push_back(
          {data.pos, packet->placement.shift + *offset, {runs_.empty() ? Seconds::min() : time, Seconds::max()}});
    }
  }
}

// Sound is stored a little before or after its pictures, so a packet may belong to the run on either side.
std::optional<Seconds> SoundTrack::place(const AVPacket& packet) {
  while (run_ + 1 < runs_.size() && packet.pos >= runs_[run_ + 1].first_byte) ++run_;
  for (const size_t run : {run_, run_ - 1, run_ + 1}) {
    if (run >= runs_.size()) continue;
    const Seconds time = Seconds(packet.pts * av_q2d(stream_->time_base)) + runs_[run].shift;
    if (time >= latest_ && time >= runs_[run].span.start && time < runs_[run].span.end) return latest_ = time;
  }
  return std::nullopt;
}

bool SoundTrack::unpack(AVPacket& packet) {
  std::string samples;
  const FramePtr frame(av_frame_alloc());
  avcodec_send_packet(decoder_.get(), &packet);
  while (avcodec_receive_frame(decoder_.get(), frame.get()) >= 0) {
    const auto format = static_cast<AVSampleFormat>(frame->format);
    const int channels = frame->ch_layout.nb_channels;
    const int planes = av_sample_fmt_is_planar(format) != 0 ? channels : 1;
    const size_t step = av_get_bytes_per_sample(format) * channels / planes;
    for (int i = 0; i < frame->nb_samples; ++i) {
      for (int plane = 0; plane < planes; ++plane)
        samples.append(reinterpret_cast<const char*>(frame->extended_data[plane]) + i * step, step);
    }
  }
  const int64_t duration = packet.duration;
  av_packet_unref(&packet);
  if (samples.empty() || av_new_packet(&packet, static_cast<int>(samples.size())) < 0) return false;
  std::ranges::copy(samples, packet.data);
  packet.duration = duration;
  packet.flags = AV_PKT_FLAG_KEY;
  return true;
}

void SoundTrack::read() {
  next_.reset(av_packet_alloc());
  for (; av_read_frame(input_.get(), next_.get()) >= 0; av_packet_unref(next_.get())) {
    if (next_->stream_index != stream_->index || next_->pts == AV_NOPTS_VALUE) continue;
    const std::optional<Seconds> time = place(*next_);
    if (!time || (decoder_ && !unpack(*next_))) continue;
    next_->pts = next_->dts = std::chrono::round<Ticks>(*time).count();
    next_->duration = av_rescale_q(next_->duration, stream_->time_base, AV_TIME_BASE_Q);
    return;
  }
  next_.reset();
}

PacketPtr SoundTrack::next_before(Seconds time) {
  if (!next_ || Ticks(next_->pts + next_->duration / 2) >= time) return nullptr;
  PacketPtr due = std::move(next_);
  read();
  return due;
}

}  // namespace saccade::media
