#pragma once

#include <vector>

#include "saccade/base/files.h"
#include "saccade/base/frame.h"
#include "saccade/signs/raster.h"

namespace saccade::signs {

/// A point of an outline.
struct Edge {
  float x = 0, y = 0;          ///< From the centre.
  float cosine = 0, sine = 0;  ///< Of twice the gradient's angle.
  int direction = 0;           ///< The nearest of kDirections.
  int part = 0;
  Point normal;                 ///< One pixel across the edge.
  std::array<bool, 2> plain{};  ///< Whether the logo has no other edge close by, against and along the normal.
};

/// A logo's edges at one size. Any first few are spread over all places and directions.
struct Outline {
  double width = 0, height = 0;
  std::vector<Edge> edges;
  int length = 0;  ///< Of all edges, chosen or not, in pixels.
};

/// A logo's picture as outlines of many sizes.
class Logo {
 public:
  explicit Logo(const Path& picture);

  /// Small ones, a little over an octave of them, to search with.
  [[nodiscard]] const std::vector<Outline>& sketches() const { return sketches_; }

  struct Match {
    Box box;
    float score = 0;
  };
  /// The best fit near `guess`, at a glance.
  [[nodiscard]] Match adjust(const Frame& frame, const Box& guess) const;
  /// The best fit very near `guess`, judged in detail.
  [[nodiscard]] Match judge(const Frame& frame, const Box& guess) const;

 private:
  std::vector<Outline> sketches_, portraits_;
};

}  // namespace saccade::signs
