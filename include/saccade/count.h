#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace saccade {

/// From the top left of the picture as it is displayed, 0 to 1. Forward is toward the right hand of someone walking
/// from the first point to the second: downward, for a line drawn left to right.
struct CountingLine {
  double x1 = 0, y1 = 0, x2 = 0, y2 = 0;
};

struct CountOptions {
  std::vector<std::string> classes;  ///< The model's names, or "vehicle". Empty: people, bicycles and vehicles.
  /// A name from the catalogue, which is downloaded if need be, or the path of an ONNX file or a manifest.
  /// Empty: the built-in detector, and yolox-nano for any classes that it lacks.
  std::string model;
  int threads = 0;  ///< 0: one for each core.
};

struct Crossings {
  struct OfLine {
    std::int64_t forward = 0, backward = 0;
  };
  std::vector<OfLine> lines;          ///< In the order given.
  std::vector<std::string> warnings;  ///< Of damage, and of reasons to think that a count is low.
};

/// Reads a file or URL to its end, choosing the resolution and frame rate as it goes. Throws std::runtime_error.
Crossings count_crossings(const std::string& video, const std::vector<CountingLine>& lines,
                          const CountOptions& options = {});

}  // namespace saccade
