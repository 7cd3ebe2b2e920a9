#pragma once

#include <string>
#include <string_view>

#include "saccade/inference/classes.h"

namespace saccade::sampling {

/// The resolution and the frame rate at which a video is analysed. The source's own size and rate cap both.
struct Configuration {
  int shorter_side = 0;
  double frames_per_second = 0;

  /// "360p@5". Throws UsageError.
  static Configuration parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  /// Proportional to the pixels analysed in a second.
  [[nodiscard]] constexpr double effort() const { return frames_per_second * shorter_side * shorter_side; }
  bool operator==(const Configuration&) const = default;
};

/// Enough to count people and vehicles; poses and other things get more pixels.
Configuration default_configuration(const inference::ClassChoice& classes, bool poses);

}  // namespace saccade::sampling
