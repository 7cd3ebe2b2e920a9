#include "saccade/media/frame_importer.h"

extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/pixdesc.h>
}

#include <cstring>
#include <utility>

#include "saccade/media/colour_profile.h"

namespace saccade::media {
namespace {

const AVPixFmtDescriptor& format_of(const AVFrame& picture) {
  return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(picture.format));
}

bool is_rgb(const AVPixFmtDescriptor& format) { return (format.flags & AV_PIX_FMT_FLAG_RGB) != 0; }

bool is_plain_planar(const AVPixFmtDescriptor& format) {
  constexpr auto kUnusual = AV_PIX_FMT_FLAG_BE | AV_PIX_FMT_FLAG_FLOAT | AV_PIX_FMT_FLAG_ALPHA;
  const AVComponentDescriptor& second = format.comp[1];
  return (format.flags & AV_PIX_FMT_FLAG_PLANAR) != 0 && (format.flags & kUnusual) == 0 && format.nb_components == 3 &&
         second.plane != format.comp[2].plane && second.shift == 0 && second.depth <= 16;
}

ColourSpace colour_of(const AVFrame& picture) {
  using Matrix = ColourSpace::Matrix;
  const AVPixFmtDescriptor& format = format_of(picture);
  ColourSpace colour{.wide_gamut = picture.color_primaries == AVCOL_PRI_BT2020, .bit_depth = format.comp[0].depth};
  if (picture.color_trc == AVCOL_TRC_ARIB_STD_B67) colour.transfer = ColourSpace::Transfer::kHlg;
  if (picture.color_trc == AVCOL_TRC_SMPTE2084) colour.transfer = ColourSpace::Transfer::kPq;
  if (is_rgb(format)) return colour;

  colour.full_range = picture.color_range == AVCOL_RANGE_JPEG || std::string_view(format.name).starts_with("yuvj");
  switch (picture.colorspace) {
    case AVCOL_SPC_BT709:
    case AVCOL_SPC_SMPTE240M:
      colour.matrix = Matrix::kBt709;
      break;
    case AVCOL_SPC_BT2020_NCL:
    case AVCOL_SPC_BT2020_CL:
      colour.matrix = Matrix::kBt2020;
      break;
    case AVCOL_SPC_BT470BG:
    case AVCOL_SPC_SMPTE170M:
    case AVCOL_SPC_FCC:
      colour.matrix = Matrix::kBt601;
      break;
    default:  // unlabelled: guess from the size, as players do
      colour.matrix = picture.width >= 1280 || picture.height > 576 ? Matrix::kBt709 : Matrix::kBt601;
  }
  return colour;
}

// The display matrix [a b; c d] shows the stored point (p, q) at (ap + cq, bp + dq). Without its scaling it is a
// rotation or a mirror, so its inverse is its transpose.
std::optional<Orientation> orientation_of(const AVFrame& picture) {
  const AVFrameSideData* data = av_frame_get_side_data(&picture, AV_FRAME_DATA_DISPLAYMATRIX);
  std::array<int32_t, 9> matrix{};
  if (data == nullptr || data->size < sizeof matrix) return std::nullopt;
  std::memcpy(matrix.data(), data->data, sizeof matrix);
  const double first = std::hypot(matrix[0], matrix[1]);
  const double second = std::hypot(matrix[3], matrix[4]);
  if (first == 0 || second == 0) return std::nullopt;
  return Orientation{matrix[0] / first, matrix[1] / first, matrix[3] / second, matrix[4] / second};
}

Plane plane_of(const AVFrame& picture, int component) {
  const AVPixFmtDescriptor& format = format_of(picture);
  const int shift_x = component == 0 ? 0 : format.log2_chroma_w;
  const int shift_y = component == 0 ? 0 : format.log2_chroma_h;
  const int index = format.comp[component].plane;
  Plane plane{picture.data[index],
              picture.linesize[index],
              {AV_CEIL_RSHIFT(picture.width, shift_x), AV_CEIL_RSHIFT(picture.height, shift_y)},
              1.0 / (1 << shift_x),
              1.0 / (1 << shift_y)};
  // Two fields show two moments. Using only the earlier one removes the combing, at no cost.
  if ((picture.flags & AV_FRAME_FLAG_INTERLACED) != 0 && picture.height >= 8) {
    if ((picture.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) == 0) plane.data += plane.stride_bytes;
    plane.stride_bytes *= 2;
    plane.size.height /= 2;
  }
  return plane;
}

void lay_on_white(AVFrame& planar_rgba) {
  for (int plane = 0; plane < 3; ++plane) {
    for (ptrdiff_t y = 0; y < planar_rgba.height; ++y) {
      uint8_t* row = planar_rgba.data[plane] + y * planar_rgba.linesize[plane];
      const uint8_t* alpha = planar_rgba.data[3] + y * planar_rgba.linesize[3];
      for (int x = 0; x < planar_rgba.width; ++x) row[x] = 255 - ((255 - row[x]) * alpha[x] + 127) / 255;
    }
  }
}

}  // namespace

Frame FrameImporter::import(const AVFrame& picture) {
  FramePtr source(av_frame_alloc());
  if (picture.hw_frames_ctx != nullptr) {
    check(av_hwframe_transfer_data(source.get(), &picture, 0), name_);
    check(av_frame_copy_props(source.get(), &picture), name_);
  } else {
    check(av_frame_ref(source.get(), &picture), name_);
  }
  if (!is_plain_planar(format_of(*source))) source = make_planar(std::move(source));

  // H.264 may state the orientation on its first frame only.
  if (const auto stated = orientation_of(picture)) orientation_ = stated;
  Frame frame{.planes = {plane_of(*source, 0), plane_of(*source, 1), plane_of(*source, 2)},
              .colour = colour_of(*source),
              .orientation = orientation_.value_or(Orientation{})};
  if (!size_) {
    double aspect = av_q2d(aspect_.num > 0 ? aspect_ : picture.sample_aspect_ratio);
    if (!(aspect >= 0.1 && aspect <= 10)) aspect = 1;
    size_ = {scaled({picture.width, 1}, aspect).width, picture.height};
    if (frame.orientation.swaps_sides()) std::swap(size_->width, size_->height);
  }
  frame.size = *size_;
  if (frame.colour.transfer == ColourSpace::Transfer::kStandard && !frame.colour.wide_gamut)
    frame.profile = colour_profile_of(picture);
  frame.pixels = std::move(source);
  return frame;
}

FramePtr FrameImporter::make_planar(FramePtr picture) {
  const AVPixFmtDescriptor& format = format_of(*picture);
  const bool transparent = (format.flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
  const bool deep = format.comp[0].depth > 8;
  FramePtr planar(av_frame_alloc());
  check(av_frame_copy_props(planar.get(), picture.get()), name_);
  planar->width = picture->width;
  planar->height = picture->height;
  if (transparent || is_rgb(format) || format.nb_components < 3) {
    planar->format = transparent ? AV_PIX_FMT_GBRAP : deep ? AV_PIX_FMT_GBRP16LE : AV_PIX_FMT_GBRP;
    planar->colorspace = AVCOL_SPC_RGB;
    planar->color_range = AVCOL_RANGE_JPEG;
  } else if (format.log2_chroma_h > 0) {
    planar->format = deep ? AV_PIX_FMT_YUV420P16LE : AV_PIX_FMT_YUV420P;
  } else {
    planar->format = deep ? AV_PIX_FMT_YUV422P16LE : AV_PIX_FMT_YUV422P;
  }
  // Only the layout is to change here; curves and primaries are the scaling kernel's job.
  const auto transfer = std::exchange(picture->color_trc, planar->color_trc = AVCOL_TRC_UNSPECIFIED);
  const auto primaries = std::exchange(picture->color_primaries, planar->color_primaries = AVCOL_PRI_UNSPECIFIED);
  check(sws_scale_frame(scaler_.get(), planar.get(), picture.get()), name_);
  planar->color_trc = transfer;
  planar->color_primaries = primaries;
  if (transparent) lay_on_white(*planar);
  return planar;
}

}  // namespace saccade::media
