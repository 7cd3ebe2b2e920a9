#pragma once

#include "saccade/enhance/registration.h"

namespace saccade::enhance {

struct TrackerDiagnostics {
  bool near_miss = false;                ///< A pair on a wire never moved, or one that moved had no wire.
  std::optional<double> rival_distance;  ///< Of another pair that would have done too.
  int64_t unchecked_frames = 0;          ///< In which the markers stood still or had no wire.
};

/// Decides over several frames which pair is the markers, if any, and keeps to it. Markers are two like blobs that
/// move together, with a wire between them.
class MarkerTracker {
 public:
  /// Unless it is `strict`, it asks for neither motion nor a wire.
  MarkerTracker(const MarkerGeometry& geometry, Size frame, bool strict, const MarkerOptions& options)
      : geometry_(geometry),
        frame_(frame),
        strict_(strict),
        options_(options.tracker),
        pair_options_(options.pairs),
        wire_options_(options.wire) {}

  /// Whether the markers that are being tracked are among the matches. There is a wire map for each match.
  [[nodiscard]] bool keeps_markers(std::span<const Match> matches, std::span<const WireMap> wire_maps) const;
  /// Gives the markers if they were registered to an earlier frame.
  std::optional<MarkerPair> update(const Frame& frame, std::span<const Match> matches,
                                   std::span<const WireMap> wire_maps);

  [[nodiscard]] std::span<const PairTrack> tracks() const { return tracks_; }
  /// As they were last seen.
  [[nodiscard]] const std::optional<MarkerPair>& markers() const { return markers_; }
  /// Whether the next frame is likely to be registered.
  [[nodiscard]] bool expects_markers() const;
  /// Region estimation: where to look in the next frame. Nothing for all of it.
  [[nodiscard]] std::optional<Region> region() const;

  /// Includes the frames that it took to become sure.
  [[nodiscard]] const std::vector<MarkerObservation>& observations() const { return observations_; }
  [[nodiscard]] const TrackerDiagnostics& diagnostics() const { return diagnostics_; }

 private:
  [[nodiscard]] bool continues(const Match& match, WireMap wire_map) const;
  [[nodiscard]] bool has_wire(const PairTrack& track) const;
  [[nodiscard]] bool moves_as_one(const PairTrack& track) const;
  void extend(PairTrack& track, const Frame& frame, const Match& match, WireMap wire_map) const;
  [[nodiscard]] bool looks_like_markers(const PairTrack& track) const;
  /// Or would, after `more` frames like its last ones.
  [[nodiscard]] bool qualifies(const PairTrack& track, int more) const;
  void adopt(PairTrack& track);

  MarkerGeometry geometry_;
  Size frame_;
  bool strict_;
  TrackerOptions options_;
  PairOptions pair_options_;
  WireOptions wire_options_;
  std::vector<PairTrack> tracks_;
  std::optional<MarkerPair> markers_;
  double longest_step_ = 0;  ///< Of theirs lately.
  forecast::Ewma wire_height_{0.03};
  std::vector<MarkerObservation> observations_;
  TrackerDiagnostics diagnostics_;
};

}  // namespace saccade::enhance
