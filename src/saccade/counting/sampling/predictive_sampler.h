#pragma once

#include <functional>

#include "saccade/counting/sampling/candidates.h"
#include "saccade/counting/sampling/features.h"
#include "saccade/counting/sampling/frame_sampler.h"
#include "saccade/counting/sampling/motion_gate.h"
#include "saccade/counting/sampling/object_scale.h"
#include "saccade/counting/sampling/predictor.h"
#include "saccade/counting/sampling/stillness.h"
#include "saccade/media/decimator.h"

namespace saccade::sampling {

/// Picks the configuration for the slot that begins at `now`.
using Selector = std::function<Candidate(const Features& features, Seconds now, std::span<const Candidate> candidates)>;

/// The predictor must outlive the result.
Selector predicting(const Predictor& predictor, double target);

/// Takes the cheapest candidate whose rate keeps up with the fastest object.
Selector following_speed(double accuracy);

/// Whether the resolution goes by how large the objects are. That takes a detector which gains from enlarging.
inline bool scales_to_objects(const StreamSpec& stream, const inference::Detector& detector) {
  return stream.task == Task::kCount && detector.traits().enlargement > 1;
}

/// Chooses a configuration for each slot of a second, from how objects move. Between detections it watches for motion:
/// a still scene gets no inference, and a new object gets a detection at once.
class PredictiveSampler final : public FrameSampler {
 public:
  /// The detector and the sensor must outlive it, and the sensor must read each frame before it is planned.
  /// Only at an economical `accuracy` does it heed advice that fewer pixels are enough, narrow its focus, and leave
  /// still video undecoded.
  PredictiveSampler(const StreamSpec& stream, const inference::Detector& detector, MotionSensor& sensor,
                    Candidates candidates, Selector selector, double accuracy);

  FramePlan plan(const Situation& frame) override;
  void observe(const PlanOutcome& outcome) override;
  void take_advice(const ResolutionAdvice& advice) override;
  [[nodiscard]] std::optional<View> expected_view(Seconds time) const override;
  media::StillnessJudge* stillness_judge() override;

  [[nodiscard]] Configuration configuration() const override;
  [[nodiscard]] Configuration wish() const override;
  [[nodiscard]] double offered_rate() const override;
  [[nodiscard]] std::optional<CoarserTrial> coarser_trial() const override;

 private:
  /// A bound on the resolution, for a time.
  struct SideLimit {
    int side = 0;
    Seconds until{};
  };
  /// Why the detector is being run, kept from plan() for observe().
  struct DetectionCause {
    bool new_motion = false;
    std::vector<Box> new_motion_boxes;
    bool closer = false;  ///< At a higher resolution, for motion that the usual one does not explain.
  };

  void begin_slot();
  void choose_within_limit();
  void follow_object_scale();
  [[nodiscard]] Candidates allowed_candidates(const Features& features, double most_effort) const;
  [[nodiscard]] bool has_urgent_motion() const;
  FramePlan plan_detection(bool new_motion);
  [[nodiscard]] View view_at(int side) const;
  void measure_features(std::span<const Detection> detections, const tracking::TrackUpdate& tracks,
                        std::span<const ObjectMotion> motions);
  [[nodiscard]] bool is_confident(const Detection& detection) const;
  [[nodiscard]] int least_side(Seconds now) const;
  [[nodiscard]] int side_above(int side) const;

  const inference::Detector& detector_;
  Size frame_;
  Candidates candidates_;
  Selector selector_;
  bool economical_;
  double accuracy_;
  bool at_junction_;
  std::optional<ObjectScale> scale_;  ///< If the resolution goes by it, and not by the predictor and the checks.
  Region region_;
  MotionGate gate_;
  ThumbnailJudge judge_;
  MotionEstimator motions_;
  FeatureWindow features_;
  media::Decimator pace_;

  Features slot_features_{};
  Configuration chosen_, wished_ = chosen_;
  int default_side_;
  double busy_rate_;  ///< The last one chosen while objects moved, to go back to when they move again.
  SideLimit floor_, ceiling_;
  double most_effort_ = HUGE_VAL;
  int closer_side_ = 0;  ///< Of the last closer detection.
  DetectionCause cause_;

  Seconds now_{};
  Seconds slot_end_ = 0.5s;
  Seconds fast_detection_until_{};  ///< To learn a new object's speed.
  Seconds fast_frames_until_{};     ///< Since something unrecognised is moving.
  Seconds moving_until_{};          ///< Tracks are moving, whatever the sensor says.
  Seconds last_tracked_{};
  Seconds last_detected_{};
  bool moved_in_slot_ = false;   ///< A wanted object has moved in this slot.
  bool idle_ = false;            ///< None did in the last.
  bool scene_is_still_ = false;  ///< As of the last detection.
  bool shot_is_new_ = true;      ///< Nothing has been detected since the start or the last cut.
};

}  // namespace saccade::sampling
