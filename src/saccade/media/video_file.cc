#include "saccade/media/video_file.h"

#include <algorithm>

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

VideoFile::VideoFile(const Path& path, CodecPtr encoder, bool matroska)
    : file_(path), name_(path.string()), encoder_(std::move(encoder)) {
  check(avcodec_open2(encoder_.get(), encoder_->codec, nullptr), name_);
  const std::string url = "file:" + file_.draft().string();
  AVFormatContext* output = nullptr;
  check(avformat_alloc_output_context2(&output, nullptr, matroska ? "matroska" : "mp4", url.c_str()), name_);
  output_.reset(output);
  AVStream* stream = avformat_new_stream(output, nullptr);
  stream->time_base = kTimeBase;
  check(avcodec_parameters_from_context(stream->codecpar, encoder_.get()), name_);
}

void VideoFile::start() {
  check(avio_open(&output_->pb, output_->url, AVIO_FLAG_WRITE), name_);
  AVDictionary* options = nullptr;
  av_dict_set(&options, "movflags", "+faststart", 0);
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

void VideoFile::finish() {
  encode(nullptr);
  check(av_write_trailer(output_.get()), name_);
  check(avio_closep(&output_->pb), name_);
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
