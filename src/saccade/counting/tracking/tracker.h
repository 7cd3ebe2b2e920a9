#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "saccade/base/detection.h"
#include "saccade/counting/tracking/flow_field.h"
#include "saccade/counting/tracking/motion_filter.h"
#include "saccade/counting/tracking/observation.h"

namespace saccade::tracking {

/// Links detections into tracks, at any and uneven frame rates. Like ByteTrack (Zhang et al., 2022) it matches
/// strong detections first and lets weak ones carry tracks on. Unlike it, matches are judged by likelihood under
/// a Kalman filter rather than by overlap, which is gone at low rates.
class Tracker {
 public:
  /// Only a track that has had a detection scoring `confidence` is reported.
  Tracker(Size frame, double confidence) : frame_(frame), confidence_(confidence), flow_(frame) {}

  /// Times must rise. Of detections that overlap, the better should come first.
  /// `view` is the part of the frame that was looked at, if not all of it.
  TrackUpdate update(Moment at, std::span<const Detection> detections, const std::optional<Box>& view = {});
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
    std::map<int, double> votes;  ///< By label.
    std::deque<std::pair<Moment, Detection>> unreported;
    TrackId id = 0;  ///< 0 until confirmed.
    int hits = 0;
    int misses = 0;        ///< Since the last hit.
    int independence = 0;  ///< Hits clear of every confirmed track, less those clinging to one.
    bool was_strong = false;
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

  [[nodiscard]] MotionFilter::Measurement measure(const Box& box) const;
  [[nodiscard]] Candidate judge(const Track& track, const Detection& detection) const;
  void match(std::span<const Detection> detections, bool strong, std::vector<bool>& taken);
  void start_tracks(std::span<const Detection> detections, const std::vector<bool>& taken);
  void confirm_tracks();
  /// Gives the track that it was merged into, if any.
  Track* consider_confirming(Track& track, std::span<Track* const> neighbours);
  void record(Track& track, const Detection& detection);
  [[nodiscard]] bool is_over(const Track& track) const;

  Size frame_;
  Box view_;
  double confidence_;
  FlowField flow_;
  std::vector<Track> tracks_;
  Moment now_;
  TrackId last_id_ = 0;
  bool cut_ = false;
};

}  // namespace saccade::tracking
