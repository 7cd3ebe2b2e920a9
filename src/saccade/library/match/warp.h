#pragma once

#include <optional>

#include "saccade/library/match/view.h"

namespace saccade::match {

/// Takes a place in a candidate to the same place in a query, both from 0 to 1.
struct Warp {
  Point origin, across{1, 0}, down{0, 1};

  /// The query shows the middle of the candidate, enlarged by `factor`.
  static Warp zoom(double factor, bool mirrored = false);

  Point operator()(Point place) const { return origin + across * place.x + down * place.y; }
  /// `first`, then this.
  [[nodiscard]] Warp after(const Warp& first) const;
  [[nodiscard]] Warp inverse() const;
  [[nodiscard]] bool mirrored() const { return cross(across, down) < 0; }

  /// The part of the candidate that the query shows.
  [[nodiscard]] Box overlap() const;
  /// The lesser of the shares of the two pictures that the other shows.
  [[nodiscard]] double shared_area() const;
};

/// The most that two warps differ by, at the candidate's corners.
double distance(const Warp& a, const Warp& b);

struct LandmarkFit {
  Warp warp;
  int landmarks = 0;  ///< That agree on it.
};

/// The shift, zoom, slight turn and mirroring on which enough of two keyframes' landmarks agree.
std::optional<LandmarkFit> warp_by_landmarks(const Keyframe& query, double query_aspect, const Keyframe& candidate,
                                             double candidate_aspect);

}  // namespace saccade::match
