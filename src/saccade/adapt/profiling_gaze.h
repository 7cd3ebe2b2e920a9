#pragma once

#include "saccade/adapt/gaze.h"
#include "saccade/adapt/menu.h"
#include "saccade/media/sampler.h"

namespace saccade::adapt {

/// The usual way to adapt, and PFad's baseline (section VI.A). For the first 2 seconds of every 30 it runs each
/// candidate beside the dearest configuration, then keeps the cheapest that agreed with that. Candidates of one
/// resolution share their frames.
class ProfilingGaze final : public Gaze {
 public:
  /// The candidates are the menu's nearest to each of `frontier`, and its dearest.
  ProfilingGaze(const Subject& subject, models::Detector& detector, Grid grid, const Menu& menu,
                std::span<const Configuration> frontier, double target);

  std::optional<Glance> look(const Frame& frame, bool last) override;
  [[nodiscard]] Configuration configuration() const override {
    return trials_.empty() ? chosen_ : candidates_.back().real;
  }

 private:
  struct Trial {
    media::Sampler sampler;
    tracking::Tracker tracker;
    std::vector<tracking::TrackUpdate> updates;
  };

  void begin_trials();
  Glance run_trials(const Frame& frame);
  void judge_trials();

  Subject subject_;
  Region region_;
  Grid grid_;
  Menu candidates_;
  double target_;
  Configuration chosen_;
  std::vector<Trial> trials_;  ///< One for each candidate, while profiling.
  Seconds next_profile_{};
  Seconds profile_end_{};
};

}  // namespace saccade::adapt
