#pragma once

#include "saccade/enhance/enhancer.h"
#include "saccade/output/json.h"
#include "saccade/testing/phantom.h"

namespace saccade::bench {

/// A made-up sequence, held in memory.
struct Scene {
  /// The seed also chooses the dose, and what else there is: clips, a catheter, an injection, a table that moves.
  /// With the name of a real angiogram, it is laid over that.
  Scene(uint32_t seed, int frames, const std::string& backdrop = "");

  [[nodiscard]] enhance::EnhancerOptions options() const;

  testing::Phantom phantom;
  std::vector<Frame> frames;
};

/// One run of the enhancer over a scene.
struct Trial {
  graph::ManagerOptions manager;
  Seconds period{};  ///< Between frames. With none, each comes when the one before is done.
  enum class SecondJob { kNone, kOnFreeCores, kBetweenReservations } second_job = SecondJob::kNone;

  bool plain_kernels = false;  ///< With no vector instructions, as on a slower machine.

  /// Lists of each frame's costs, and how well the markers and the stent were found.
  output::Json run(const Scene& scene, forecast::Forecaster& forecaster) const;
};

}  // namespace saccade::bench
