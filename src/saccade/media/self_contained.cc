#include "saccade/media/self_contained.h"

extern "C" {
#include <libavutil/avstring.h>
}

#include "saccade/media/ffmpeg.h"
#include "saccade/media/picture_source.h"

namespace saccade::media {

bool is_self_contained(const Path& file) {
  // MOV can refer to other files too, but FFmpeg follows that only when asked to.
  constexpr const char* kFormats =
      "mov,matroska,avi,asf,flv,live_flv,mpegts,mpeg,mpegvideo,ogg,mxf,nut,dv,rm,wtv,ivf,yuv4mpegpipe,dhav,"
      "h264,hevc,vvc,m4v,obu,av1,mjpeg,mpjpeg,gif,apng,jpegxl_anim,"
      "jpeg_pipe,png_pipe,webp_pipe,gif_pipe,bmp_pipe,tiff_pipe,jpegxl_pipe,j2k_pipe,ppm_pipe,pgm_pipe,qoi_pipe";
  if (needs_picture_source(file)) return true;
  start_ffmpeg();
  const AVInputFormat* format = nullptr;
  AVIOContext* bytes = nullptr;
  check(avio_open(&bytes, ("file:" + file.string()).c_str(), AVIO_FLAG_READ), file);
  av_probe_input_buffer(bytes, &format, "", nullptr, 0, 0);
  avio_closep(&bytes);
  return format != nullptr && av_match_list(format->name, kFormats, ',') > 0;
}

}  // namespace saccade::media
