#include "saccade/media/opacity.h"

extern "C" {
#include <libavutil/pixdesc.h>
}

#include "saccade/media/demuxer.h"

namespace saccade::media {

std::optional<Frame> opacity_of(const std::string& file) {
  Demuxer demuxer(file, std::nullopt, nullptr);
  const AVCodecParameters& stream = *demuxer.stream().codecpar;
  const CodecPtr codec(avcodec_alloc_context3(avcodec_find_decoder(stream.codec_id)));
  check(avcodec_parameters_to_context(codec.get(), &stream), demuxer.name());
  check(avcodec_open2(codec.get(), nullptr, nullptr), demuxer.name());
  const FramePtr picture(av_frame_alloc());
  while (avcodec_receive_frame(codec.get(), picture.get()) < 0) {
    const std::optional<Demuxer::Packet> packet = demuxer.read();
    check(avcodec_send_packet(codec.get(), packet ? packet->data.get() : nullptr), demuxer.name());
  }
  const AVPixFmtDescriptor& format = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(picture->format));
  if ((format.flags & AV_PIX_FMT_FLAG_ALPHA) == 0) return std::nullopt;

  FramePtr planar(av_frame_alloc());
  planar->width = picture->width;
  planar->height = picture->height;
  planar->format = AV_PIX_FMT_GBRAP;
  picture->color_trc = AVCOL_TRC_UNSPECIFIED;
  picture->color_primaries = AVCOL_PRI_UNSPECIFIED;
  check(sws_scale_frame(ScalerPtr(sws_alloc_context()).get(), planar.get(), picture.get()), demuxer.name());
  const Plane alpha{planar->data[3], planar->linesize[3], {planar->width, planar->height}};
  return Frame{.planes = {alpha, alpha, alpha}, .size = alpha.size, .pixels = std::move(planar)};
}

}  // namespace saccade::media
