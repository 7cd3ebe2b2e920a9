#pragma once

#include <array>
#include <map>
#include <span>
#include <string>

#include "saccade/counting/sampling/configuration.h"
#include "saccade/forecast/cost_model.h"

namespace saccade::live {

inline constexpr double kLeastEffort =
    sampling::Configuration{240, 2}.effort();  // below this, decoding is all the cost
inline constexpr double kFullEffort = sampling::Configuration{720, 30}.effort();

/// What a camera has done since it was last asked, and what it means to do.
struct CameraLoad {
  std::string camera;
  std::optional<Seconds> least_delay;  ///< That a packet waited, if any was decoded. Bursts of packets do not raise it.
  sampling::Configuration configuration, wish;
  double gflops = 0;
  double effort_seconds = 0;  ///< Its effort, summed over the video's time.
};

/// What the process has used in a period.
struct Usage {
  Seconds period{};
  Seconds cpu{}, engine_cpu{};
  double cpus = 1, engine_cpus = 1;  ///< That each may have.
};

/// Forecasts what the cameras' next second will cost, from the configurations that they have just chosen.
class LoadForecast {
 public:
  void observe(std::span<const CameraLoad> cameras, const Usage& usage);
  /// The highest limit on each one's effort with which the machine would keep up, and be rid of `delay` within a
  /// second. HUGE_VAL if it needs none.
  [[nodiscard]] double most_effort(std::span<const CameraLoad> cameras, const Usage& usage, Seconds delay) const;

 private:
  /// GFLOPs a second at kFullEffort, which go by how much of the view moves.
  struct Work {
    forecast::CostModel model;
    double gflops = 0, effort_seconds = 0;
    Seconds gathered{};
  };
  using ByState = std::array<Work, 2>;  ///< At rest, and following objects.

  [[nodiscard]] double gflops_for(const CameraLoad& camera, double most_effort) const;

  std::map<std::string, ByState> cameras_;
  std::array<forecast::Ewma, 2> usual_work_;  ///< For a camera that has not been in that state yet.
  forecast::Ewma engine_seconds_{0.1}, gflops_{0.1};
  forecast::Ewma other_cpus_{0.4};  ///< Mostly decoding, which follows a waking camera at once.
};

}  // namespace saccade::live
