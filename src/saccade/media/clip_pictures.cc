#include "saccade/media/clip_pictures.h"

extern "C" {
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
}

#include <cstring>

#include "saccade/base/error.h"
#include "saccade/media/video_file.h"

namespace saccade::media {
namespace {

/// What the FrameImporter made the frame's planes of.
const AVFrame& decoded_picture(const Frame& frame) { return *static_cast<const AVFrame*>(frame.pixels.get()); }

const AVPixFmtDescriptor& layout_of(int format) { return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(format)); }

/// The most that H.264 takes at level 5.2.
Size within_h264(Size size) {
  const Size most = size.width >= size.height ? Size{4096, 2304} : Size{2304, 4096};
  return size.width > most.width || size.height > most.height ? fit_within(size, most) : size;
}

AVPixelFormat av1_format(const AVPixFmtDescriptor& source, int depth) {
  if (source.log2_chroma_h > 0) return depth > 10 ? AV_PIX_FMT_YUV420P12 : AV_PIX_FMT_YUV420P10;
  if (source.log2_chroma_w > 0) return depth > 10 ? AV_PIX_FMT_YUV422P12 : AV_PIX_FMT_YUV422P10;
  return depth > 10 ? AV_PIX_FMT_YUV444P12 : AV_PIX_FMT_YUV444P10;
}

/// As the frame states it, or else as Saccade shows it.
AVColorSpace matrix_of(const Frame& frame) {
  const AVColorSpace stated = decoded_picture(frame).colorspace;
  if (frame.colour.matrix == ColourSpace::Matrix::kRgb) return AVCOL_SPC_RGB;
  if (stated != AVCOL_SPC_UNSPECIFIED && stated != AVCOL_SPC_RESERVED && stated != AVCOL_SPC_RGB) return stated;
  return frame.colour.matrix == ColourSpace::Matrix::kBt709 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
}

}  // namespace

ClipPictures::ClipPictures(const Frame& first, const AVStream& source, std::string name)
    : name_(std::move(name)), first_(first) {
  const AVFrame& picture = decoded_picture(first);
  // The importer widens some formats, so the stream's own says what there is to keep.
  const AVPixFmtDescriptor& layout = layout_of(source.codecpar->format >= 0 ? source.codecpar->format : picture.format);
  const int depth = layout.comp[0].depth;
  const bool rgb = first.colour.matrix == ColourSpace::Matrix::kRgb;
  const Size stored = first.orientation.swaps_sides() ? Size{first.size.height, first.size.width} : first.size;
  const Size size = depth > 8 ? stored : within_h264(stored);
  model_->width = std::max(16, size.width / 2 * 2);
  model_->height = std::max(16, size.height / 2 * 2);
  model_->format = depth > 8 ? av1_format(layout, depth) : AV_PIX_FMT_YUV420P;
  model_->colorspace = !rgb ? matrix_of(first) : first.colour.wide_gamut ? AVCOL_SPC_BT2020_NCL : AVCOL_SPC_BT709;
  model_->color_range = first.colour.full_range && !rgb ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  model_->chroma_location = picture.chroma_location;
  scaler_->flags = SWS_BICUBIC | SWS_ACCURATE_RND;

  if (size.width < stored.width)
    losses_.insert(std::format("were shrunk to {}x{}, the most that can be coded", model_->width, model_->height));
  if (depth > 12) losses_.insert(std::format("have 12 of its {} bits", depth));
  if (depth <= 8 && layout.nb_components >= 3 && layout.log2_chroma_w + layout.log2_chroma_h < 2)
    losses_.insert("have less detail in colour, being 4:2:0");
  if ((layout.flags & AV_PIX_FMT_FLAG_ALPHA) != 0) losses_.insert("are white where it is transparent");
}

bool ClipPictures::needs_av1(const AVStream& source) {
  return source.codecpar->format < 0 || layout_of(source.codecpar->format).comp[0].depth > 8;
}

CodecPtr ClipPictures::make_encoder(double rate) const {
  const auto format = static_cast<AVPixelFormat>(model_->format);
  const bool av1 = format != AV_PIX_FMT_YUV420P;
  const AVCodec* codec = av1 ? avcodec_find_encoder_by_name("libaom-av1") : avcodec_find_encoder(AV_CODEC_ID_H264);
  if (codec == nullptr)
    throw Error("{}: its clips need {}, which this FFmpeg lacks", name_, av1 ? "libaom" : "an H.264 encoder");
  CodecPtr encoder = make_video_encoder(codec, {model_->width, model_->height}, format, rate, true);
  encoder->colorspace = model_->colorspace;
  encoder->color_range = model_->color_range;
  encoder->chroma_sample_location = model_->chroma_location;
  encoder->color_primaries = decoded_picture(first_).color_primaries;
  encoder->color_trc = decoded_picture(first_).color_trc;
  if (av1) {
    // libaom's other modes take seconds for a frame.
    check(av_opt_set(encoder->priv_data, "usage", "realtime", 0), name_);
    check(av_opt_set_int(encoder->priv_data, "cpu-used", 8, 0), name_);
    check(av_opt_set_int(encoder->priv_data, "lag-in-frames", 0, 0), name_);
  }
  return encoder;
}

void ClipPictures::describe(AVStream& stream) const {
  constexpr std::array<std::pair<AVFrameSideDataType, AVPacketSideDataType>, 6> kKept{
      {{AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, AV_PKT_DATA_MASTERING_DISPLAY_METADATA},
       {AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, AV_PKT_DATA_CONTENT_LIGHT_LEVEL},
       {AV_FRAME_DATA_AMBIENT_VIEWING_ENVIRONMENT, AV_PKT_DATA_AMBIENT_VIEWING_ENVIRONMENT},
       {AV_FRAME_DATA_ICC_PROFILE, AV_PKT_DATA_ICC_PROFILE},
       {AV_FRAME_DATA_SPHERICAL, AV_PKT_DATA_SPHERICAL},
       {AV_FRAME_DATA_STEREO3D, AV_PKT_DATA_STEREO3D}}};
  for (const auto& [in_frame, in_stream] : kKept) {
    if (const AVFrameSideData* data = av_frame_get_side_data(&decoded_picture(first_), in_frame))
      add_side_data(*stream.codecpar, in_stream, data->data, data->size);
  }
  if (first_.orientation == Orientation{}) return;
  const auto [xx, xy, yx, yy] = first_.orientation;
  const auto fixed = [](double value) { return static_cast<int32_t>(std::lround(value * 65536)); };
  const std::array<int32_t, 9> matrix{fixed(xx), fixed(xy), 0, fixed(yx), fixed(yy), 0, 0, 0, int32_t{1} << 30U};
  add_side_data(*stream.codecpar, AV_PKT_DATA_DISPLAYMATRIX, matrix.data(), sizeof matrix);
}

FramePtr ClipPictures::convert(const Frame& frame) {
  const AVFrame& picture = decoded_picture(frame);
  const auto has = [&](AVFrameSideDataType type) { return av_frame_get_side_data(&picture, type) != nullptr; };
  if (has(AV_FRAME_DATA_DOVI_RPU_BUFFER) || has(AV_FRAME_DATA_DOVI_METADATA))
    losses_.insert("lack its Dolby Vision data");
  if (has(AV_FRAME_DATA_DYNAMIC_HDR_PLUS) || has(AV_FRAME_DATA_DYNAMIC_HDR_VIVID))
    losses_.insert("lack its HDR levels for each scene, such as HDR10+");
  if (has(AV_FRAME_DATA_A53_CC)) losses_.insert("lack the closed captions that its pictures carry");

  const FramePtr source(av_frame_clone(&picture));
  if (!source) throw std::bad_alloc();
  if (frame.planes[0].size.height < picture.height) {
    losses_.insert("are not interlaced, and have only the first field of each frame");
    source->height = frame.planes[0].size.height;
    for (int component = 0; component < 3; ++component) {
      const int plane = layout_of(picture.format).comp[component].plane;
      source->data[plane] += frame.planes[component].data - picture.data[plane];
      source->linesize[plane] = static_cast<int>(frame.planes[component].stride_bytes);
    }
  }
  // Without tags and HDR levels on either side, the scaler leaves curves and primaries as they are.
  source->flags &= ~AV_FRAME_FLAG_INTERLACED;
  source->color_primaries = AVCOL_PRI_UNSPECIFIED;
  source->color_trc = AVCOL_TRC_UNSPECIFIED;
  source->colorspace = matrix_of(frame);
  source->color_range = frame.colour.full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  av_frame_side_data_free(&source->side_data, &source->nb_side_data);

  FramePtr result(av_frame_alloc());
  check(av_frame_copy_props(result.get(), model_.get()), name_);
  result->width = model_->width;
  result->height = model_->height;
  result->format = model_->format;
  check(av_frame_get_buffer(result.get(), 0), name_);
  check(sws_scale_frame(scaler_.get(), result.get(), source.get()), name_);
  return result;
}

}  // namespace saccade::media
