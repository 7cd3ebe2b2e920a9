#pragma once

#include "saccade/enhance/marker_pair.h"

namespace saccade::enhance {

/// How far each place between two markers stands over both of its flanks, as a share of the markers' height.
/// A guide wire keeps its place in it from frame to frame, so the mean of several shows even a faint one.
struct WireMap {
  static constexpr int kStations = 32;  ///< From the first marker to the second.
  static constexpr int kSide = 20;      ///< Lanes to each side of the straight line.
  static constexpr int kLanes = 2 * kSide + 1;

  static WireMap of(const RegionImage& smoothed, const MarkerPair& pair, const MarkerGeometry& geometry,
                    const WireOptions& options);
  /// As it would be with the markers exchanged.
  void turn() { std::ranges::reverse(heights); }
  void blend(const WireMap& later, float weight);

  std::array<float, size_t{kStations} * kLanes> heights{};
  float clear = 1;        ///< The share of the markers' distance that the stations span.
  float independent = 1;  ///< How many stations are far enough apart to have noise of their own.
  int widest_bow = 0;     ///< In lanes.
};

/// A thin ridge that bends smoothly from one marker to the other.
struct Wire {
  /// Guide-wire extraction: the best that the wire map has.
  static Wire in(const WireMap& wire_map, const WireOptions& options);
  /// Whether another wire map clearly has less than half of it in the same place.
  [[nodiscard]] bool is_missing_from(const WireMap& wire_map) const;

  int bow = 0, twist = 0;
  float height = 0;
  float strength = 0;     ///< In deviations. The best curve through noise alone has about 3.
  bool unbroken = false;  ///< No stretch of it is clearly fainter than the rest.
};

}  // namespace saccade::enhance
