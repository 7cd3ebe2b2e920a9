#include "saccade/media/video_file.h"

#include <algorithm>

#include "saccade/media/edit_list.h"

namespace saccade::media {
namespace {

constexpr AVRational kTimeBase{1, 90000};

}  // namespace

CodecPtr make_encoder(const AVCodec* codec, Size size, AVPixelFormat format) {
  CodecPtr encoder(avcodec_alloc_context3(codec));
  encoder->width = size.width;
  encoder->height = size.height;
  encoder->pix_fmt = format;
  encoder->time_base = kTimeBase;
  encoder->thread_count = 1;
  return encoder;
}

CodecPtr make_video_encoder(const AVCodec* codec, Size size, AVPixelFormat format, double rate, bool footage) {
  CodecPtr encoder = make_encoder(codec, size, format);
  rate = std::clamp(rate, 1.0, 60.0);
  const double bits_per_pixel = footage ? 0.4 : 0.15;
  encoder->framerate = av_d2q(rate, 1001000);
  encoder->bit_rate = std::llround(bits_per_pixel * size.area() * std::max(rate, 15.0));
  encoder->gop_size = static_cast<int>(4 * rate);
  encoder->qmax = footage ? 24 : 34;  // keeps labels legible
  encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER | AV_CODEC_FLAG_FRAME_DURATION;
  return encoder;
}

VideoFile::VideoFile(const Path& path, CodecPtr encoder, Container container)
    : file_(path), name_(path.string()), encoder_(std::move(encoder)) {
  check(avcodec_open2(encoder_.get(), encoder_->codec, nullptr), name_);
  AVStream& stream = open(container);
  stream.time_base = kTimeBase;
  check(avcodec_parameters_from_context(stream.codecpar, encoder_.get()), name_);
}

VideoFile::VideoFile(const Path& path, const AVCodecParameters& coding, double rate, Container container)
    : file_(path), name_(path.string()) {
  AVStream& stream = open(container);
  // A frame lasts a whole number of these.
  const int frames = av_d2q(rate, 120'000).num;
  stream.time_base = {1, frames * std::max(1, kTimeBase.den / frames)};
  stream.sample_aspect_ratio = coding.sample_aspect_ratio;
  check(avcodec_parameters_copy(stream.codecpar, &coding), name_);
}

AVStream& VideoFile::open(Container container) {
  constexpr std::array kFormats{"mp4", "mov", "matroska"};
  const std::string url = "file:" + file_.draft().string();
  AVFormatContext* output = nullptr;
  check(avformat_alloc_output_context2(&output, nullptr, kFormats[static_cast<size_t>(container)], url.c_str()), name_);
  output_.reset(output);
  return *avformat_new_stream(output, nullptr);
}

void VideoFile::start() {
  check(avio_open(&output_->pb, output_->url, AVIO_FLAG_WRITE), name_);
  AVDictionary* options = nullptr;
  av_dict_set(&options, "movflags", "+faststart", 0);
  av_dict_set_int(&options, "movie_timescale", kTimeBase.den, 0);  // the unit of where a clip starts and ends
  const int status = avformat_write_header(output_.get(), &options);
  av_dict_free(&options);
  check(status, name_);
}

void VideoFile::write(AVFrame& picture, Seconds time, Seconds duration) {
  picture.pts = last_stamp_ = std::max<int64_t>(last_stamp_ + 1, std::llround(time.count() * kTimeBase.den));
  picture.duration = std::llround(duration.count() * kTimeBase.den);
  encode(&picture);
}

void VideoFile::write(AVPacket& packet) {
  av_packet_rescale_ts(&packet, AV_TIME_BASE_Q, output_->streams[packet.stream_index]->time_base);
  check(av_interleaved_write_frame(output_.get(), &packet), name_);
}

void VideoFile::finish(std::optional<Seconds> end) {
  if (encoder_) encode(nullptr);
  check(av_write_trailer(output_.get()), name_);
  check(avio_closep(&output_->pb), name_);
  if (end) end_first_track(file_.draft(), std::llround(end->count() * kTimeBase.den));
  file_.commit();
}

void VideoFile::encode(const AVFrame* picture) {
  check(avcodec_send_frame(encoder_.get(), picture), name_);
  const PacketPtr packet(av_packet_alloc());
  while (avcodec_receive_packet(encoder_.get(), packet.get()) >= 0) {
    av_packet_rescale_ts(packet.get(), kTimeBase, output_->streams[0]->time_base);
    check(av_interleaved_write_frame(output_.get(), packet.get()), name_);
  }
}

}  // namespace saccade::media
