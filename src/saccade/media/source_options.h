#pragma once

#include <optional>
#include <string>
#include <vector>

#include "saccade/base/error.h"
#include "saccade/base/geometry.h"

namespace saccade::media {

/// What opening a URL or a device takes, besides its name.
struct SourceOptions {
  /// From parse_fingerprint(). If there are any, they replace the system's trust store.
  std::vector<std::string> fingerprints;
  std::string format;        ///< To ask of a V4L2 camera, from parse_capture_format(). Empty for FFmpeg's choice.
  std::optional<Size> size;  ///< Likewise.
};

/// FFmpeg's name for a V4L2 format that is given by that name, such as yuyv422, or by its code, such as YUYV.
/// Throws UsageError.
std::string parse_capture_format(std::string_view text);

/// A source was not opened, because of a certificate that the user may choose to pin.
class UntrustedCertificate : public Error {
 public:
  UntrustedCertificate(const std::string& message, std::string offered)
      : Error("{}", message), fingerprint(std::move(offered)) {}
  std::string fingerprint;
};

}  // namespace saccade::media
