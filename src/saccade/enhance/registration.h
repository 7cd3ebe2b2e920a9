#pragma once

#include "saccade/enhance/wire.h"
#include "saccade/forecast/ewma.h"

namespace saccade::enhance {

/// The fine detail along a couple, from marker to marker, with a length of 1.
using Look = std::array<float, 32 * 7>;

/// Where the markers were in a frame.
struct Sighting {
  int64_t frame = 0;
  Seconds time{};
  Point first, second;
  float wire = 0;  ///< Its strength in this frame alone.
  bool integrated = false;
};

/// A couple that has been seen in successive frames.
struct Trail {
  // As it was last seen.
  Couple couple;
  Look look{};
  float difference = 1;
  Point step;      ///< Of its middle.
  int missed = 0;  ///< Frames since then.

  // Over its latest frames.
  forecast::Ewma strength{0.3}, isolation{0.3}, likeness{0.3};
  forecast::Ewma lesser_step{0.3}, greater_step{0.3};  ///< Of its two spots.
  forecast::Ewma restless{0.1};                        ///< The share of frames in which both moved.
  Strip strip;
  Wire wire;
  forecast::Ewma single_wire{0.3};  ///< Its strength in one frame.
  std::vector<Sighting> untold;     ///< The latest few, until it proves to be the markers.
  bool followed = false;

  [[nodiscard]] int64_t frames() const { return strength.samples(); }
};

struct Match {
  Couple couple;  ///< Facing the way of its trail.
  Look look{};
  std::optional<size_t> trail;
  bool turned = false;  ///< To face that way.
  /// The motion criterion: what is left of the temporal difference once the markers are aligned, from 0 for the same
  /// picture to 1 for an unrelated one.
  float difference = 1;
};

/// Registration: pairs each couple with the trail that it continues, if any. No trail is taken twice.
std::vector<Match> register_couples(const Field& smoothed, std::span<const Couple> couples,
                                    std::span<const Trail> trails, const Gauge& gauge);

}  // namespace saccade::enhance
