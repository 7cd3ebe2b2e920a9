#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "saccade/base/detection.h"
#include "saccade/counting/tracking/class_vote.h"
#include "saccade/counting/tracking/evidence.h"
#include "saccade/counting/tracking/motion_filter.h"
#include "saccade/counting/tracking/observation.h"

namespace saccade::tracking {

/// Links detections into tracks, at any and uneven frame rates. Like ByteTrack (Zhang et al., 2022) it matches
/// strong detections first and lets weak ones carry tracks on. Unlike it, matches are judged by likelihood under
/// a Kalman filter rather than by overlap, which is gone at low rates.
class Tracker {
 public:
  /// A track is reported once detections that score `confidence` have given it enough Evidence.
  /// With `one_box_each`, a track may pass from one family to another, as a rider does from person to bicycle.
  Tracker(Size frame, double confidence, bool one_box_each = false)
      : frame_(frame), confidence_(confidence), one_box_each_(one_box_each), flow_(frame) {}

  /// Times must rise. Of detections that overlap, the better should come first.
  /// Moving blobs may be among them, labelled kUnknownLabel. They count as weak, and of any family.
  /// `view` is the part of the frame that was looked at, if not all of it.
  TrackUpdate update(Moment at, std::span<const Detection> seen, const std::optional<Box>& view = {});
  /// Where the tracks would be that update() could not match surely to these detections. A look at a frame between the
  /// last and this one would settle them, as in MIRIS (Bastani et al., 2020).
  [[nodiscard]] std::vector<Box> in_doubt(Moment at, std::span<const Detection> seen) const;
  /// Ends every track, as at the end of a video.
  TrackUpdate finish();
  /// The next frame is of another shot, so its update will end every track before it starts any.
  void cut() { cut_ = true; }
  [[nodiscard]] bool idle() const { return tracks_.empty(); }

 private:
  struct Track {
    MotionFilter filter;
    /// Until the second observation: the same, had the object moved like others before it.
    std::optional<MotionFilter> with_flow;
    Detection latest;
    std::optional<Appearance> appearance;
    ClassVote vote;
    int family = kAnyFamily;  ///< The vote's.
    std::deque<std::pair<Moment, Detection>> unreported;
    TrackId id = 0;  ///< 0 until confirmed.
    int hits = 0;
    int misses = 0;        ///< Since the last hit.
    int independence = 0;  ///< Hits clear of every confirmed track, less those clinging to one.
    Evidence evidence;
    Point velocity;       ///< When last seen.
    bool lost = false;    ///< Too vague to match, but a new track may still prove to be its sequel.
    bool hidden = false;  ///< When last missed, behind another object.
    bool merged = false;  ///< Into a confirmed track.
    Seconds born{};
    Seconds seen{};
    Box resting_place;
    Seconds resting_since{};

    [[nodiscard]] bool parked() const;
  };
  struct Candidate {
    double gain = 0;
    bool with_flow = false;
  };

  [[nodiscard]] MotionFilter::Measurement measure(const Detection& detection) const;
  [[nodiscard]] bool may_match(const Track& track, const Detection& detection) const;
  [[nodiscard]] Candidate judge(const Track& track, const Detection& detection) const;
  void match(std::span<const Detection> detections, bool strong, std::vector<bool>& taken);
  void start_tracks(std::span<const Detection> detections, const std::vector<bool>& taken);
  void weigh_misses();
  void confirm_tracks();
  /// Gives the track that it was merged into, if any.
  Track* consider_confirming(Track& track, std::span<Track* const> neighbours);
  /// Gives a track that has earned an id that of a lost one, if it fits, or else a new one.
  void identify(Track& track);
  void record(Track& track, const Detection& detection);
  [[nodiscard]] bool is_lost(const Track& track) const;
  [[nodiscard]] bool is_over(const Track& track) const;

  Size frame_;
  Box view_;
  double confidence_;
  bool one_box_each_;
  FlowField flow_;
  std::vector<Track> tracks_;
  std::vector<Track*> missed_;  ///< Confirmed tracks that this frame lacks, while others are being confirmed.
  Moment now_;
  Seconds step_{};  ///< Since the frame before.
  TrackId last_id_ = 0;
  bool cut_ = false;
};

}  // namespace saccade::tracking
