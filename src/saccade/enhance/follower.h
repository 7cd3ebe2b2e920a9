#pragma once

#include "saccade/enhance/registration.h"

namespace saccade::enhance {

struct Doubts {
  bool near_miss = false;                ///< A couple on a wire never moved, or one that moved had no wire.
  std::optional<double> rival_distance;  ///< Of another couple that would have done too.
  int64_t unchecked_frames = 0;          ///< In which the markers stood still or had no wire.
};

/// Decides over several frames which couple is the markers, if any, and keeps to it. Markers are two like spots that
/// move together, with a wire between them.
class Follower {
 public:
  static constexpr int kFramesToBeSure = 4;

  /// Unless it is `strict`, it asks for neither motion nor a wire.
  Follower(const Gauge& gauge, Size frame, bool strict) : gauge_(gauge), frame_(frame), strict_(strict) {}

  /// Whether the markers that are being followed are among the matches. There is a strip for each match.
  [[nodiscard]] bool keeps_markers(std::span<const Match> matches, std::span<const Strip> strips) const;
  /// Gives the markers if they were registered to an earlier frame.
  std::optional<Couple> follow(const Frame& frame, std::span<const Match> matches, std::span<const Strip> strips);

  [[nodiscard]] std::span<const Trail> trails() const { return trails_; }
  /// As they were last seen.
  [[nodiscard]] const std::optional<Couple>& markers() const { return markers_; }
  /// Whether the next frame is likely to be registered.
  [[nodiscard]] bool expects_markers() const;
  /// Region estimation: where to look in the next frame. Nothing for all of it.
  [[nodiscard]] std::optional<Region> region() const;

  /// Includes the frames that it took to become sure.
  [[nodiscard]] const std::vector<Sighting>& sightings() const { return sightings_; }
  [[nodiscard]] const Doubts& doubts() const { return doubts_; }

 private:
  [[nodiscard]] bool continues(const Match& match, Strip strip) const;
  [[nodiscard]] bool has_wire(const Trail& trail) const;
  void extend(Trail& trail, const Frame& frame, const Match& match, Strip strip) const;
  [[nodiscard]] bool looks_like_markers(const Trail& trail) const;
  /// Or would, after `more` frames like its last ones.
  [[nodiscard]] bool qualifies(const Trail& trail, int more) const;
  void adopt(Trail& trail);

  Gauge gauge_;
  Size frame_;
  bool strict_;
  std::vector<Trail> trails_;
  std::optional<Couple> markers_;
  double longest_step_ = 0;  ///< Of theirs lately.
  forecast::Ewma wire_height_{0.03};
  std::vector<Sighting> sightings_;
  Doubts doubts_;
};

}  // namespace saccade::enhance
