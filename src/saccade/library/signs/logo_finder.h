#pragma once

#include <memory>
#include <span>
#include <vector>

#include "saccade/base/files.h"
#include "saccade/base/frame.h"

namespace saccade::signs {

struct LogoSighting {
  size_t logo = 0;  ///< The index of its picture.
  Box box;          ///< Without the picture's margins.
  float score = 0;  ///< From 0 to 1.
};

struct LogoOptions {
  double threshold = 0.5;  ///< The least score of a sighting.
  int lines = 360;         ///< Frames are searched with at most this shorter side.
};

class Logo;

/// Finds upright logos at any place and size by the directions of their edges, whatever their colours and opacity.
class LogoFinder {
 public:
  /// Throws if an option is out of range, or if a picture cannot be read or has too little detail.
  LogoFinder(std::span<const Path> pictures, const LogoOptions& options);

  /// Each logo's best sighting, if any, in the order of the pictures; but none where another logo fits clearly better.
  /// Several threads may call it at once.
  [[nodiscard]] std::vector<LogoSighting> find(const Frame& frame) const;

 private:
  LogoOptions options_;
  std::vector<std::shared_ptr<const Logo>> logos_;
};

}  // namespace saccade::signs
