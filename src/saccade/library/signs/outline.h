#pragma once

#include <array>
#include <span>
#include <vector>

#include "saccade/base/frame.h"

namespace saccade::signs {

inline constexpr int kParts = 8;     ///< An outline has so many regions with equal numbers of edges.
inline constexpr int kRings = 4;     ///< And so many rings, likewise.
inline constexpr double kAside = 3;  ///< How many pixels from an edge its surroundings are looked at.

/// A point of an outline.
struct Edge {
  float x = 0, y = 0;          ///< From the centre.
  float cosine = 0, sine = 0;  ///< Of twice the gradient's angle.
  int direction = 0;           ///< The nearest of kDirections.
  int part = 0, ring = 0;
  Point normal;                 ///< One pixel across the edge.
  std::array<bool, 2> plain{};  ///< Whether the logo has no other edge aside, against and along the normal.
};

/// A logo's edges at one size. Any first few are spread over all places and directions.
struct Outline {
  double width = 0, height = 0;
  std::vector<Edge> edges;
};

/// With `content` shrunk to the area of a square of `side`.
Outline outline_of(std::span<const Frame> layers, const Box& content, double side, size_t most_edges);

}  // namespace saccade::signs
