#include "saccade/media/source_options.h"

#include <array>

#include "saccade/base/text.h"

namespace saccade::media {

std::string parse_capture_format(std::string_view text) {
  struct Format {
    const char* name;
    const char* code;
  };
  constexpr std::array<Format, 12> kFormats{{{"mjpeg", "mjpg"},
                                             {"h264", "h264"},
                                             {"hevc", "hevc"},
                                             {"yuyv422", "yuyv"},
                                             {"uyvy422", "uyvy"},
                                             {"yuv420p", "yu12"},
                                             {"yuv422p", "422p"},
                                             {"nv12", "nv12"},
                                             {"gray", "grey"},
                                             {"gray16le", "y16"},
                                             {"rgb24", "rgb3"},
                                             {"bgr24", "bgr3"}}};
  const std::string wanted = lower(trim(text));
  std::vector<std::string> names;
  for (const auto& [name, code] : kFormats) {
    if (wanted == name || wanted == code) return name;
    names.emplace_back(name);
  }
  throw UsageError("{} is no camera format; choose from {}", quote(text), join(names, ", "));
}

}  // namespace saccade::media
