#include "saccade/media/sound_track.h"

#include "saccade/media/demuxer.h"

namespace saccade::media {

SoundTrack::SoundTrack(const std::string& file, Seconds origin) : origin_(origin) {
  AVFormatContext* input = nullptr;
  check(avformat_open_input(&input, ("file:" + file).c_str(), nullptr, nullptr), file);
  input_.reset(input);
  avformat_find_stream_info(input, nullptr);
  const int index = av_find_best_stream(input, AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0);
  check(index, file);
  stream_ = input->streams[index];
  read();
}

void SoundTrack::read() {
  next_.reset(av_packet_alloc());
  for (; av_read_frame(input_.get(), next_.get()) >= 0; av_packet_unref(next_.get())) {
    if (next_->stream_index != stream_->index || next_->pts == AV_NOPTS_VALUE) continue;
    const Seconds stamp(next_->pts * av_q2d(stream_->time_base));
    offset_ = offset_.value_or(stamp - origin_);
    next_->pts = next_->dts = std::chrono::round<Ticks>(stamp + timeline_.place(stamp, false).shift + *offset_).count();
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
