#pragma once

#include "saccade/angio/registration.h"
#include "saccade/angio/wire.h"

namespace saccade::angio {

/// Decides over several frames which couple is the markers, if any, and keeps to it.
class Follower {
 public:
  static constexpr int kFramesToBeSure = 4;

  Follower(const Gauge& gauge, bool needs_wire) : gauge_(gauge), needs_wire_(needs_wire) {}

  /// There is a wire for each match. Gives the markers if they were registered to an earlier frame.
  std::optional<Couple> follow(const Frame& frame, std::span<const Match> matches, std::span<const Wire> wires);

  [[nodiscard]] std::span<const Trail> trails() const { return trails_; }
  /// As they were last seen.
  [[nodiscard]] const std::optional<Couple>& markers() const { return markers_; }
  /// Whether the next frame is likely to be registered.
  [[nodiscard]] bool expects_markers() const;
  /// Region estimation: where to look in the next frame. Nothing for all of it.
  [[nodiscard]] std::optional<Region> region(Size frame) const;

  /// Includes the frames that it took to become sure.
  [[nodiscard]] const std::vector<Sighting>& sightings() const { return sightings_; }
  /// Whether a couple lacked only a wire.
  [[nodiscard]] bool saw_wireless_couple() const { return saw_wireless_; }

 private:
  void extend_trails(const Frame& frame, std::span<const Match> matches, std::span<const Wire> wires);
  /// Or would, after `more` frames like its last ones.
  [[nodiscard]] bool looks_like_markers(const Trail& trail, int more) const;
  [[nodiscard]] bool has_wire(const Trail& trail) const;

  Gauge gauge_;
  bool needs_wire_;
  std::vector<Trail> trails_;
  std::optional<Couple> markers_;
  double longest_step_ = 0;  ///< Of theirs lately.
  std::vector<Sighting> sightings_;
  bool saw_wireless_ = false;
};

}  // namespace saccade::angio
