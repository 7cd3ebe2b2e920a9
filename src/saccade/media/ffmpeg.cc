#include "saccade/media/ffmpeg.h"

extern "C" {
#include <libavdevice/avdevice.h>
#include <libavutil/cpu.h>
}

#include <array>
#include <atomic>
#include <mutex>

#include "saccade/base/error.h"
#include "saccade/base/thread_budget.h"
#include "saccade/media/connection_guard.h"

namespace saccade::media {
namespace {

void read_log(void* source, int level, const char* format, va_list arguments) {
  ConnectionGuard::note_log(format, arguments);
  if (level > AV_LOG_ERROR || source == nullptr) return;
  const AVClass* kind = *static_cast<const AVClass**>(source);
  void* counter = kind == avformat_get_class() ? static_cast<AVFormatContext*>(source)->opaque : nullptr;
  // Most of a decoder's complaints are about metadata, and harmless. These two are how HEVC and JPEG report loss.
  const std::string_view text = format;
  if (kind == avcodec_get_class() && (text.starts_with("Could not find ref") || text.starts_with("overread"))) {
    counter = static_cast<AVCodecContext*>(source)->opaque;
  }
  if (counter != nullptr) ++*static_cast<std::atomic<int>*>(counter);
}

}  // namespace

std::string error_text(int status) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(status, text.data(), text.size());
  return text.data();
}

void check(int status, const std::string& name) {
  if (status < 0) throw Error("{}: {}", name, error_text(status));
}

FramePtr decode_picture(AVCodecID format, std::span<const std::byte> bytes, Size largest, const std::string& name) {
  constexpr int kPadding = 128;
  start_ffmpeg();
  const AVCodec* codec = avcodec_find_decoder(format);
  const CodecPtr decoder(avcodec_alloc_context3(codec));
  decoder->max_pixels = static_cast<int64_t>(largest.width + kPadding) * (largest.height + kPadding);
  check(avcodec_open2(decoder.get(), codec, nullptr), name);
  const PacketPtr packet(av_packet_alloc());
  check(av_new_packet(packet.get(), static_cast<int>(bytes.size())), name);
  std::ranges::copy(bytes, reinterpret_cast<std::byte*>(packet->data));
  FramePtr picture(av_frame_alloc());
  check(avcodec_send_packet(decoder.get(), packet.get()), name);
  check(avcodec_receive_frame(decoder.get(), picture.get()), name);
  return picture;
}

void add_side_data(AVCodecParameters& coding, AVPacketSideDataType type, const void* bytes, size_t size) {
  AVPacketSideData* data = av_packet_side_data_new(&coding.coded_side_data, &coding.nb_coded_side_data, type, size, 0);
  if (data == nullptr) throw std::bad_alloc();
  std::copy_n(static_cast<const uint8_t*>(bytes), size, data->data);
}

bool is_picture_track(const AVStream& stream) {
  const AVCodecID codec = stream.codecpar->codec_id;
  // FFmpeg would draw a text file as a terminal shows it.
  const bool text = codec == AV_CODEC_ID_ANSI || codec == AV_CODEC_ID_BINTEXT || codec == AV_CODEC_ID_XBIN;
  return stream.codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !text &&
         (stream.disposition & (AV_DISPOSITION_ATTACHED_PIC | AV_DISPOSITION_TIMED_THUMBNAILS)) == 0;
}

void start_ffmpeg() {
  static std::once_flag once;
  std::call_once(once, [] {
    av_log_set_level(AV_LOG_QUIET);
    av_log_set_callback(read_log);
    av_cpu_force_count(usable_cpus());  // FFmpeg's own count ignores a container's limit
    avdevice_register_all();
    avformat_network_init();
  });
}

}  // namespace saccade::media
