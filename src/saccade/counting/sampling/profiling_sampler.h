#pragma once

#include "saccade/counting/sampling/candidates.h"
#include "saccade/counting/sampling/frame_sampler.h"
#include "saccade/counting/sampling/motion_gate.h"
#include "saccade/counting/tracking/tracker.h"
#include "saccade/media/decimator.h"

namespace saccade::sampling {

/// The usual way to adapt, and PFad's baseline (section VI.A). For the first 2 seconds of every 30 it runs each
/// candidate beside the costliest configuration, then keeps the cheapest that agreed with that. Candidates of one
/// resolution share their detections.
class ProfilingSampler final : public FrameSampler {
 public:
  /// It tries those of `all` that are nearest to each of `frontier`, and the costliest. The detector must outlive it.
  ProfilingSampler(const StreamSpec& stream, const inference::Detector& detector, Grid grid, const Candidates& all,
                   std::span<const Configuration> frontier, double target, MotionSensor* sensor = nullptr);

  FramePlan plan(const Situation& frame) override;
  void observe(const PlanOutcome& outcome) override;
  [[nodiscard]] Configuration configuration() const override {
    return trials_.empty() ? chosen_ : candidates_.back().real;
  }

 private:
  struct Trial {
    media::Decimator decimator;
    tracking::Tracker tracker;
    std::vector<tracking::TrackUpdate> updates;
    std::optional<size_t> view;  ///< Of the present plan, if it takes this frame.
  };

  [[nodiscard]] View view_at(int side) const;
  void begin_trials();
  void judge_trials();

  StreamSpec stream_;
  const inference::Detector& detector_;
  const inference::Detector::Traits& traits_;
  Region region_;
  std::optional<MotionGate> gate_;  ///< Given a sensor. It then looks only at what has changed in the region.
  Seconds moving_until_{};
  bool detected_ = false;
  Grid grid_;
  Candidates candidates_;
  double target_;
  Configuration chosen_;
  std::vector<Trial> trials_;  ///< One for each candidate, while profiling.
  Seconds next_profile_{};
  Seconds profile_end_{};
};

}  // namespace saccade::sampling
