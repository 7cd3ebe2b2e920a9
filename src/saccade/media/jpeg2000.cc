#include "saccade/media/jpeg2000.h"

extern "C" {
#include <libavutil/pixdesc.h>
}

#include "saccade/base/error.h"
#include "saccade/media/ffmpeg.h"

namespace saccade::media {
namespace {

/// The first component's, from the SIZ segment that opens a code stream: ISO 15444-1, A.5.1.
int coded_bits(std::span<const uint8_t> bytes) {
  constexpr size_t kFirstDepthAt = 42;
  const size_t start =
      std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()).find("\xFF\x4F\xFF\x51");
  return start < bytes.size() && start + kFirstDepthAt < bytes.size() ? (bytes[start + kFirstDepthAt] & 0x7F) + 1 : 16;
}

}  // namespace

bool ends_code_stream(std::span<const uint8_t> bytes) {
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return text.substr(text.size() - std::min<size_t>(text.size(), 3)).find("\xFF\xD9") != std::string_view::npos;
}

std::optional<Image<uint16_t>> decode_jpeg2000(std::span<const uint8_t> bytes, Size size) try {
  if (!ends_code_stream(bytes)) return std::nullopt;
  const FramePtr frame = decode_picture(AV_CODEC_ID_JPEG2000, std::as_bytes(bytes), size, "JPEG 2000");
  if (Size{frame->width, frame->height} != size) return std::nullopt;
  Image<uint16_t> picture = filled<uint16_t>(size);
  for (int y = 0; y < size.height; ++y) {
    av_read_image_line2(&picture(y, 0), const_cast<const uint8_t**>(frame->data), frame->linesize,
                        av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame->format)), 0, y, 0, size.width, 0,
                        sizeof(uint16_t));
  }
  // FFmpeg moves the values to the high bits.
  const int shift = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame->format))->comp[0].depth - coded_bits(bytes);
  for (uint16_t& sample : pixels_of(picture)) sample >>= std::max(shift, 0);
  return picture;
} catch (const Error&) {
  return std::nullopt;
}

std::vector<uint8_t> decode_colour_jpeg2000(std::span<const uint8_t> bytes, Size size) try {
  if (!ends_code_stream(bytes)) return {};
  const FramePtr frame = decode_picture(AV_CODEC_ID_JPEG2000, std::as_bytes(bytes), size, "JPEG 2000");
  const AVPixFmtDescriptor* format = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame->format));
  if (Size{frame->width, frame->height} != size || format->nb_components < 3) return {};
  std::vector<uint8_t> planes;
  std::vector<uint16_t> row(size.width);
  for (int c = 0; c < 3; ++c) {
    for (int y = 0; y < size.height; ++y) {
      av_read_image_line2(row.data(), const_cast<const uint8_t**>(frame->data), frame->linesize, format, 0, y, c,
                          size.width, 0, sizeof(uint16_t));
      for (const uint16_t value : row) planes.push_back(value >> (format->comp[c].depth - 8));
    }
  }
  return planes;
} catch (const Error&) {
  return {};
}

}  // namespace saccade::media
