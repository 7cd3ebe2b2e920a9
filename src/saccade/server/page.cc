#include "saccade/server/page.h"

#include "saccade/base/files.h"

namespace saccade::server {

std::optional<net::Response> page_file(const std::string& path) {
  static const std::map<std::string, const char*> kFiles{
#include "web.inc"
  };
  static const std::map<std::string, const char*> kTypes{{".html", "text/html; charset=utf-8"},
                                                         {".css", "text/css; charset=utf-8"},
                                                         {".js", "text/javascript; charset=utf-8"},
                                                         {".svg", "image/svg+xml"}};
  const auto file = kFiles.find(path == "/" ? "/index.html" : path);
  if (file == kFiles.end()) return std::nullopt;
  return net::Response{200, kTypes.at(Path(file->first).extension()), file->second};
}

std::string openapi_description() {
  return
#include "openapi.yaml.inc"
      ;
}

}  // namespace saccade::server
