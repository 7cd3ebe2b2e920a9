#include "saccade/media/endings.h"

#include <set>

#include "saccade/base/error.h"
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

std::vector<std::string> videos_in(const std::vector<std::string>& paths) {
  std::vector<std::string> videos;
  for (const std::string& path : paths) {
    if (std::error_code is_a_url; !std::filesystem::is_directory(path, is_a_url)) {
      videos.push_back(path);
      continue;
    }
    std::set<std::string> found;
    for (std::filesystem::recursive_directory_iterator
             entry(path, std::filesystem::directory_options::skip_permission_denied),
         end;
         entry != end; ++entry) {
      if (entry->path().filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (std::error_code broken; looks_like_video(entry->path()) && !entry->is_directory(broken)) {
        found.insert(entry->path());
      }
    }
    if (found.empty()) throw Error("{}: has no files that are named as videos", path);
    videos.insert(videos.end(), found.begin(), found.end());
  }
  return videos;
}

}  // namespace saccade::media
