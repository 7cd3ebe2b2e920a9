#pragma once

#include "saccade/counting/events/blob_tracker.h"
#include "saccade/counting/events/coarse_check.h"
#include "saccade/counting/events/spot_check.h"
#include "saccade/counting/events/tally.h"
#include "saccade/counting/frame_result.h"
#include "saccade/counting/sampling/frame_sampler.h"

// The checks for a count that is too low. Each reads a frame's result, and changes nothing but its own state.
namespace saccade::counting {

/// What they have found so far.
struct CountDiagnosis {
  events::Totals undetected;              ///< What moved without being detected.
  std::vector<std::string> unrecognised;  ///< A phrase for each line where that was too much, and was not counted.
  bool nothing_detected = false;
  std::optional<events::SpotCheck::Findings> small_objects;  ///< If the resolution misses too many.
  std::optional<double> unfollowed_share;                    ///< Of the objects, if the frame rate loses too many.
};

/// What they have counted, which adds up over the parts of a recording.
struct CheckCounts {
  explicit CheckCounts(const events::Site& site) : detected(site), missed(site) {}

  events::Totals detected;  ///< Of every class.
  events::Totals missed;
  events::SpotCheck::Findings closer;
  struct Following {
    int64_t detected = 0, unfollowed = 0;
    double excused = 0;
  } following;

  void add(const CheckCounts& other);
  /// Missed motion is no finding if it is `counted_as_unknown`.
  [[nodiscard]] CountDiagnosis diagnosis(const events::Site& site, const inference::ClassChoice& classes,
                                         bool counted_as_unknown) const;
};

/// Finds motion that the detector missed.
class MissedMotionCheck {
 public:
  /// What happens before `from` is left out.
  MissedMotionCheck(const events::Site& site, Size frame, Seconds from = {})
      : from_(from), blobs_(site, frame), detected_(site), missed_(site) {}

  /// Gives its events, labelled unknown.
  std::vector<events::Event> update(const FrameResult& result);

  /// Of every class.
  [[nodiscard]] const events::Totals& detected() const { return detected_; }
  [[nodiscard]] const events::Totals& missed() const { return missed_; }

 private:
  Seconds from_;
  events::BlobTracker blobs_;
  events::Totals detected_, missed_;
};

/// Now and then runs the detector again: enlarged at a line, to learn whether the resolution is too low, and at a lower
/// one, to learn whether that would do.
class ResolutionCheck {
 public:
  ResolutionCheck(const events::Site& site, Size frame);

  /// For a frame on which the detector has run.
  sampling::ResolutionAdvice update(const FrameResult& result, const std::optional<sampling::CoarserTrial>& trial,
                                    inference::Detector& detector);
  [[nodiscard]] const events::SpotCheck::Findings& findings() const { return closer_.overall(); }

 private:
  sampling::ResolutionAdvice check_closer(const FrameResult& result, inference::Detector& detector);
  bool is_coarser_enough(const FrameResult& result, const sampling::View& view, inference::Detector& detector);

  events::SpotCheck closer_;
  std::optional<events::CoarseCheck> coarser_;  ///< It judges only lines, so not where there are zones or speeds.
};

/// Learns whether the frame rate is enough, from how many confident detections at the lines never join a track, or join
/// one by a leap of more than their size after a long step, which is little more than a guess.
class FrameRateCheck {
 public:
  FrameRateCheck(const events::Site& site, Size frame, const inference::Detector::Traits& traits)
      : lines_(site.lines), frame_(frame), traits_(traits) {}

  void update(const FrameResult& result);
  [[nodiscard]] CheckCounts::Following counts() const { return {detected_, detected_ - followed_ + leaps_, excused_}; }

 private:
  std::vector<events::Line> lines_;
  Size frame_;
  const inference::Detector::Traits& traits_;
  int64_t detected_ = 0;
  int64_t followed_ = 0;
  int64_t leaps_ = 0;
  double excused_ = 0;
  std::map<tracking::TrackId, tracking::Observation> latest_;
};

}  // namespace saccade::counting
