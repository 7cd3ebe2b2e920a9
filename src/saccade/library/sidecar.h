#pragma once

#include "saccade/library/fields.h"

namespace saccade::library {

inline constexpr const char* kSidecarVersion = "sidecar 1";

/// The files beside a video or picture that tell of it. Either may be empty.
struct Sidecars {
  Path description;   ///< NAME.info.json, NAME.EXT.json or NAME.json.
  Path cover;         ///< A picture with a video's name.
  int64_t stamp = 0;  ///< Differs when one of them does.

  /// A picture that is a video's cover has none.
  static Sidecars of(const Path& file);
  /// What cannot be understood is left out, with a warning.
  [[nodiscard]] Fields read(std::vector<std::string>& warnings) const;
};

/// The fields `page`, `likes`, `date`, `title`, `uploader`, `cover_url` and `tags`, as far as the JSON has them.
Fields parse_sidecar(const std::string& text, const std::string& origin, std::vector<std::string>& warnings);

}  // namespace saccade::library
