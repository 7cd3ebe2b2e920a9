#include "saccade/base/bundle.h"

#include <dlfcn.h>
#include <link.h>

namespace saccade {

std::optional<Path> bundled_file(std::string_view name) {
  Dl_info symbol{};
  void* object = nullptr;
  if (dladdr1(reinterpret_cast<void*>(&bundled_file), &symbol, &object, RTLD_DL_LINKMAP) == 0) return std::nullopt;
  const char* library = static_cast<const link_map*>(object)->l_name;  // empty for the program itself
  std::error_code missing;
  const Path own = std::filesystem::canonical(*library != 0 ? library : "/proc/self/exe", missing);
  const Path file = own.parent_path().parent_path() / "share/saccade" / name;
  return !missing && std::filesystem::exists(file, missing) ? std::optional(file) : std::nullopt;
}

}  // namespace saccade
