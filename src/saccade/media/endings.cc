#include "saccade/media/endings.h"

#include <set>

#include "saccade/base/text.h"

namespace saccade::media {

bool looks_like_video(const Path& file) {
  static const std::set<std::string> kEndings{".3gp",  ".asf",  ".avi",  ".dav",  ".divx", ".dv",  ".flv",
                                              ".h264", ".h265", ".hevc", ".m2ts", ".m2v",  ".m4v", ".mkv",
                                              ".mov",  ".mp4",  ".mpeg", ".mpg",  ".mts",  ".mxf", ".ogv",
                                              ".rmvb", ".ts",   ".vob",  ".webm", ".wmv",  ".y4m"};
  return kEndings.contains(lower(file.extension().string()));
}

bool looks_like_picture(const Path& file) {
  static const std::set<std::string> kEndings{".avif", ".bmp", ".gif", ".heic", ".heif", ".jfif", ".jpe",
                                              ".jpeg", ".jpg", ".jxl", ".png",  ".tif",  ".tiff", ".webp"};
  return kEndings.contains(lower(file.extension().string()));
}

}  // namespace saccade::media
