#include "saccade/media/jpeg2000.h"

extern "C" {
#include <libavutil/pixdesc.h>
}

#include "saccade/media/ffmpeg.h"

namespace saccade::media {

bool ends_code_stream(std::span<const uint8_t> bytes) {
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return text.substr(text.size() - std::min<size_t>(text.size(), 3)).find("\xFF\xD9") != std::string_view::npos;
}

std::optional<GreyPicture> decode_jpeg2000(std::span<const uint8_t> bytes, Size size) {
  if (!ends_code_stream(bytes)) return std::nullopt;
  start_ffmpeg();
  const AVCodec* codec = avcodec_find_decoder(AV_CODEC_ID_JPEG2000);
  const CodecPtr decoder(avcodec_alloc_context3(codec));
  decoder->max_pixels = static_cast<int64_t>(size.width + 128) * (size.height + 128);
  check(avcodec_open2(decoder.get(), codec, nullptr), "JPEG 2000");
  const PacketPtr packet(av_packet_alloc());
  check(av_new_packet(packet.get(), static_cast<int>(bytes.size())), "JPEG 2000");
  std::ranges::copy(bytes, packet->data);
  const FramePtr frame(av_frame_alloc());
  if (avcodec_send_packet(decoder.get(), packet.get()) < 0 || avcodec_receive_frame(decoder.get(), frame.get()) < 0 ||
      Size{frame->width, frame->height} != size)
    return std::nullopt;
  GreyPicture picture(size);
  for (int y = 0; y < size.height; ++y) {
    av_read_image_line2(picture.row(y), const_cast<const uint8_t**>(frame->data), frame->linesize,
                        av_pix_fmt_desc_get(decoder->pix_fmt), 0, y, 0, size.width, 0, sizeof(uint16_t));
  }
  return picture;
}

}  // namespace saccade::media
