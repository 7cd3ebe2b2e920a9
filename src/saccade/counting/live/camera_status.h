#pragma once

#include <deque>
#include <mutex>

#include "saccade/counting/live/camera_log.h"
#include "saccade/counting/live/load_forecast.h"
#include "saccade/counting/live/pictures.h"

namespace saccade::live {

inline constexpr std::array kLatencyBounds{0.025, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0};

struct CameraStatus {
  enum class State { kConnecting, kLive, kDown, kEnded };
  static constexpr std::array<std::string_view, 4> kStateNames{"connecting", "live", "down", "ended"};

  State state = State::kConnecting;
  std::string problem;
  std::string untrusted_fingerprint;  ///< Of the certificate, if that is the problem.
  std::vector<std::string> warnings;
  std::shared_ptr<const TrackedFrame> tracked_frame;  ///< The latest, if it has ever sent one.
  bool on_substream = false;
  sampling::Configuration configuration;
  std::map<std::string, int> occupancy;
  /// By zone, or "" for the whole view, how many of each class that is counted are there.
  std::map<std::string, std::map<std::string, int>> present;
  UnitPoint shift;  ///< By which the lines have followed the camera.
  bool moved = false;
  std::optional<Seconds> latency;  ///< The mean of the last second that had any.

  // Since the camera was set up.
  int64_t dropped_frames = 0;
  int64_t failures = 0;
  double gflops = 0;
  Seconds latency_sum{};
  std::array<int64_t, kLatencyBounds.size() + 1> latencies{};  ///< Analysed frames, by the first bound that holds.
};

/// Where a camera's thread posts its status for the others.
struct SharedStatus {
  mutable std::mutex mutex;
  CameraStatus status;
  CameraLoad load;
  std::deque<CoveredSpan> recent;  ///< Five minutes' worth.
};

}  // namespace saccade::live
