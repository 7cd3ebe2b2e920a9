#pragma once

#include <optional>
#include <span>
#include <vector>

#include "saccade/counting/sampling/configuration.h"
#include "saccade/counting/sampling/region.h"
#include "saccade/counting/tracking/observation.h"
#include "saccade/media/video_reader.h"

namespace saccade::sampling {

/// What to do with one frame.
struct FramePlan {
  enum class Action {
    kSkip,
    kRepeat,  ///< Nothing has changed, so the tracker is given the last detections again.
    kDetect,
  };
  Action action = Action::kSkip;
  /// For kDetect. The first one's detections are tracked, and any others serve only the sampler.
  std::vector<View> views;
};

/// What a frame's plan gave.
struct PlanOutcome {
  const FramePlan& plan;
  std::span<const std::vector<Detection>> detections;  ///< For each of the plan's views.
  const tracking::TrackUpdate& tracks;
};

/// A resolution below the one in use that may be enough, and the view in which to try it.
struct CoarserTrial {
  int shorter_side = 0;
  View view;
};

/// What checks with the detector have shown of the resolution.
struct ResolutionAdvice {
  bool too_coarse = false;             ///< Objects at the lines are being missed.
  std::optional<int> sufficient_side;  ///< A resolution that has proved enough.
};

/// Decides which frames of a stream the detector sees, and at what resolution. For each frame it is asked for a plan,
/// and is then told what that gave. It runs no model and reads no clock, so training replays the very same decisions.
class FrameSampler {
 public:
  virtual ~FrameSampler() = default;

  struct Situation {
    Seconds time{};
    bool cut = false;               ///< The frame is of another shot than the one before.
    bool last = false;              ///< No frame follows. This one may have been skipped before.
    double most_effort = HUGE_VAL;  ///< The limit under overload, as Configuration::effort() counts.
    std::span<const Detection> blobs;
  };
  virtual FramePlan plan(const Situation& frame) = 0;
  /// After each plan that was no skip.
  virtual void observe(const PlanOutcome& outcome) = 0;
  /// The view that a coming frame will most likely get, whatever the frames before it show.
  [[nodiscard]] virtual std::optional<View> expected_view(Seconds /*time*/) const { return std::nullopt; }
  /// While nothing moves, what can tell the decoder that this is still so.
  virtual media::StillnessJudge* stillness_judge() { return nullptr; }
  /// Samplers that cannot change their resolution ignore it.
  virtual void take_advice(const ResolutionAdvice& /*advice*/) {}

  [[nodiscard]] virtual Configuration configuration() const = 0;
  /// What that would be, were there no limit on its effort.
  [[nodiscard]] virtual Configuration wish() const { return configuration(); }
  /// How many frames a second it wants to be offered, which may be more than it has the detector see.
  [[nodiscard]] virtual double offered_rate() const { return configuration().frames_per_second; }
  /// Nothing unless it would lower its resolution on good evidence.
  [[nodiscard]] virtual std::optional<CoarserTrial> coarser_trial() const { return std::nullopt; }
};

/// One configuration, on every frame that it is offered.
class FixedSampler final : public FrameSampler {
 public:
  /// The detector is only asked about its input sizes, and must outlive it.
  FixedSampler(const StreamSpec& stream, const inference::Detector& detector, const Configuration& configuration)
      : detector_(detector), configuration_(configuration), region_(stream) {}

  FramePlan plan(const Situation& /*frame*/) override {
    return {FramePlan::Action::kDetect, {region_.view(detector_, configuration_.shorter_side)}};
  }
  void observe(const PlanOutcome& outcome) override {
    for (const tracking::Observation& seen : outcome.tracks.observations) region_.fit(outcome.tracks.at.time, seen.box);
  }
  [[nodiscard]] std::optional<View> expected_view(Seconds /*time*/) const override {
    return region_.view(detector_, configuration_.shorter_side);
  }
  [[nodiscard]] Configuration configuration() const override { return configuration_; }

 private:
  const inference::Detector& detector_;
  Configuration configuration_;
  Region region_;
};

}  // namespace saccade::sampling
