#pragma once

#include "saccade/enhance/wire.h"
#include "saccade/forecast/ewma.h"

namespace saccade::enhance {

/// The fine detail along a pair, from marker to marker, with a length of 1.
using Appearance = std::array<float, 32 * 7>;

/// Where the markers were in a frame.
struct MarkerObservation {
  int64_t frame = 0;
  Seconds time{};
  Point first, second;
  float wire = 0;  ///< Its strength in this frame alone.
  bool integrated = false;
};

/// A pair that has been seen in successive frames.
struct PairTrack {
  // As it was last seen.
  MarkerPair pair;
  Appearance appearance{};
  float difference = 1;
  Point step;      ///< Of its middle.
  int missed = 0;  ///< Frames since then.

  // Over its latest frames.
  forecast::Ewma strength{0.3}, isolation{0.3}, likeness{0.3};
  forecast::Ewma lesser_step{0.3}, greater_step{0.3};  ///< Of its two blobs.
  forecast::Ewma moving_share{0.1};                    ///< The share of frames in which both moved.
  WireMap wire_map;
  Wire wire;
  forecast::Ewma single_wire{0.3};         ///< Its strength in one frame.
  std::vector<MarkerObservation> pending;  ///< The latest few, until it proves to be the markers.
  bool confirmed = false;

  [[nodiscard]] int64_t frames() const { return strength.samples(); }
};

struct Match {
  MarkerPair pair;  ///< Facing the way of its track.
  Appearance appearance{};
  std::optional<size_t> track;
  bool turned = false;  ///< To face that way.
  /// The motion criterion: what is left of the temporal difference once the markers are aligned, from 0 for the same
  /// picture to 1 for an unrelated one.
  float difference = 1;
};

/// Registration: matches each pair to the track that it continues, if any. No track is taken twice.
std::vector<Match> register_pairs(const RegionImage& smoothed, std::span<const MarkerPair> pairs,
                                  std::span<const PairTrack> tracks, const MarkerGeometry& geometry,
                                  const PairOptions& options);

}  // namespace saccade::enhance
