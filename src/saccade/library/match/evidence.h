#pragma once

#include "saccade/library/match/evidence_options.h"
#include "saccade/library/match/overlay.h"

namespace saccade::match {

/// Whether the same things move in two runs of frames. Any two recordings from a fixed camera look alike, so only this
/// tells them from copies.
struct Motion {
  /// Sums of squares and products of what stands out from each run's background, outside any logo or foreground.
  double query = 0, candidate = 0, shared = 0;
  double anywhere = 0;                   ///< The greater of the two runs' sums of squares, with nothing left out.
  double hidden = 0, hidden_centre = 0;  ///< As for a Segment, but summed over the frames.
  int frames = 0;
  int alike_frames = 0;  ///< Those in which much moves, and alike.
  double opposed = 0;    ///< As `anywhere`, but only of the frames in which the two show different things.

  Motion& operator+=(const Motion& other);

  /// From -1 to 1.
  [[nodiscard]] double agreement() const { return shared / std::sqrt(query * candidate + 1); }
  [[nodiscard]] double mismatch() const { return query + candidate - 2 * shared; }
  /// Too little moves to speak against a copy.
  [[nodiscard]] bool still(const EvidenceOptions& options) const;
  /// Enough moves, and alike enough, to prove one.
  [[nodiscard]] bool confirms(const EvidenceOptions& options) const;
  [[nodiscard]] bool contradicts(const EvidenceOptions& options) const;
};

Motion compare_motion(Overlay& overlay, std::span<const ThumbnailPair> pairs, const EvidenceOptions& options);

/// 1 where a banner or logo lies over one of the two throughout; else 0.
Image<float> find_cover(Overlay& overlay, std::span<const ThumbnailPair> pairs, const EvidenceOptions& options);

/// How well their edges agree, in the direction in which they agree least. Any two horizons agree in one.
float least_agreement(const GridImage& a, const GridImage& b);

/// The share of the middle of two pictures in which their detail agrees less than `least`.
double differing_centre(const GridImage& a, const GridImage& b, float least, const EvidenceOptions& options);

/// Whether `picture` has the background that `frame` shares with `others`, but other things before it.
bool shows_another_moment(const GridImage& picture, const GridImage& frame, std::span<const GridImage* const> others,
                          const EvidenceOptions& options);

}  // namespace saccade::match
