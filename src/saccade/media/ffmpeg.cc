#include "saccade/media/ffmpeg.h"

extern "C" {
#include <libavdevice/avdevice.h>
}

#include <array>
#include <atomic>
#include <mutex>

#include "saccade/base/error.h"

namespace saccade::media {
namespace {

void count_complaint(void* source, int level, const char* /*format*/, va_list /*arguments*/) {
  if (level > AV_LOG_ERROR || source == nullptr || *static_cast<const AVClass**>(source) != avformat_get_class())
    return;
  if (void* counter = static_cast<AVFormatContext*>(source)->opaque) ++*static_cast<std::atomic<int>*>(counter);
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

void start_ffmpeg() {
  static std::once_flag once;
  std::call_once(once, [] {
    av_log_set_level(AV_LOG_QUIET);
    av_log_set_callback(count_complaint);
    avdevice_register_all();
    avformat_network_init();
  });
}

}  // namespace saccade::media
