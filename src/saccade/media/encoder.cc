#include "saccade/media/encoder.h"

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/media/video_file.h"

namespace saccade::media {
namespace {

template <class Pixel>
FramePtr convert(std::span<const Pixel> pixels, const AVCodecContext& encoder, SwsContext& scaler,
                 const std::string& name) {
  const FramePtr source(av_frame_alloc());
  FramePtr result(av_frame_alloc());
  source->width = result->width = encoder.width;
  source->height = result->height = encoder.height;
  source->format = sizeof(Pixel) == 2 ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_0RGB32;
  check(av_frame_get_buffer(source.get(), 0), name);  // FFmpeg's vector code needs its own padding
  for (ptrdiff_t y = 0; y < encoder.height; ++y) {
    std::ranges::copy(pixels.subspan(y * encoder.width, encoder.width),
                      reinterpret_cast<Pixel*>(source->data[0] + y * source->linesize[0]));
  }
  result->format = encoder.pix_fmt;
  result->colorspace = encoder.colorspace;
  result->color_range = encoder.color_range;
  check(sws_scale_frame(&scaler, result.get(), source.get()), name);
  return result;
}

/// A PNG from RGB or grey, else a JPEG.
template <class Pixel>
std::string encode_image(std::span<const Pixel> pixels, Size size, AVPixelFormat format, int coarseness,
                         const std::string& name) {
  start_ffmpeg();
  const bool jpeg = format != AV_PIX_FMT_RGB24 && format != AV_PIX_FMT_GRAY16BE;
  const AVCodec* codec = avcodec_find_encoder(jpeg ? AV_CODEC_ID_MJPEG : AV_CODEC_ID_PNG);
  const CodecPtr encoder = make_encoder(codec, size, format);
  encoder->color_range = AVCOL_RANGE_JPEG;
  encoder->colorspace = jpeg ? AVCOL_SPC_BT470BG : AVCOL_SPC_RGB;
  encoder->qmin = encoder->qmax = coarseness;
  check(avcodec_open2(encoder.get(), codec, nullptr), name);
  const ScalerPtr scaler(sws_alloc_context());
  const PacketPtr packet(av_packet_alloc());
  check(avcodec_send_frame(encoder.get(), convert(pixels, *encoder, *scaler, name).get()), name);
  check(avcodec_receive_packet(encoder.get(), packet.get()), name);
  return {reinterpret_cast<const char*>(packet->data), static_cast<size_t>(packet->size)};
}

}  // namespace

struct VideoWriter::State {
  State(const Path& path, CodecPtr encoder, Container container) : file(path, std::move(encoder), container) {}

  template <class Pixel>
  void write(std::span<const Pixel> pixels, Seconds time, Seconds duration) {
    file.write(*convert(pixels, file.encoder(), *scaler, file.name()), time, duration);
  }

  VideoFile file;
  ScalerPtr scaler{sws_alloc_context()};
};

VideoWriter::VideoWriter(const Path& path, Size size, double rate, const std::optional<Footage>& footage) {
  start_ffmpeg();
  const bool exact = footage && footage->exact_grey;
  const AVCodec* codec = avcodec_find_encoder(exact ? AV_CODEC_ID_FFV1 : AV_CODEC_ID_H264);
  if (codec == nullptr) throw Error("{}: this FFmpeg has no {} encoder", path.string(), exact ? "FFV1" : "H.264");
  CodecPtr encoder =
      make_video_encoder(codec, size, exact ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_YUV420P, rate, footage.has_value());
  encoder->colorspace = AVCOL_SPC_BT709;
  encoder->color_primaries = AVCOL_PRI_BT709;
  encoder->color_trc = AVCOL_TRC_BT709;
  encoder->color_range = exact ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  if (exact) encoder->level = 3;  // with slices, which decode side by side
  state_ = std::make_unique<State>(path, std::move(encoder), exact ? Container::kMatroska : Container::kMp4);
  state_->scaler->flags = SWS_BILINEAR;
  state_->file.start();
}

VideoWriter::~VideoWriter() = default;

void VideoWriter::write(Pixels pixels, Seconds time, Seconds duration) { state_->write(pixels, time, duration); }

void VideoWriter::write(const Image<uint16_t>& picture, Seconds time, Seconds duration) {
  state_->write(pixels_of(picture), time, duration);
}

void VideoWriter::finish() { state_->file.finish(); }

std::string jpeg_of(Pixels pixels, Size size) { return encode_image(pixels, size, AV_PIX_FMT_YUV420P, 5, "JPEG"); }

std::string coarse_jpeg_of(Pixels pixels, Size size) {
  return encode_image(pixels, size, AV_PIX_FMT_YUV420P, 12, "JPEG");
}

std::string fine_jpeg_of(Pixels pixels, Size size) { return encode_image(pixels, size, AV_PIX_FMT_YUV444P, 3, "JPEG"); }

std::string png_of(const Image<uint16_t>& picture) {
  return encode_image(pixels_of(picture), size_of(picture), AV_PIX_FMT_GRAY16BE, 3, "PNG");
}

void write_image(const Path& path, Pixels pixels, Size size) {
  const std::string name = path.string();
  const std::string ending = lower(path.extension().string());
  const bool jpeg = ending == ".jpg" || ending == ".jpeg";
  if (!jpeg && ending != ".png") throw UsageError("{}: a picture's name must end in .png or .jpg", name);
  write_file(path, jpeg ? fine_jpeg_of(pixels, size) : encode_image(pixels, size, AV_PIX_FMT_RGB24, 3, name));
}

}  // namespace saccade::media
