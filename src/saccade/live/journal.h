#pragma once

#include <string>

#include "saccade/adapt/configuration.h"
#include "saccade/output/json.h"

// What cameras have to tell. Times here are Unix seconds.
namespace saccade::live {

struct Happening {
  Seconds time{};
  std::string camera;
  std::string kind;
  output::Json details = output::Json::object();
  std::string snapshot;  ///< A JPEG, or empty.

  static Happening alert(Seconds time, std::string camera, std::string kind, const std::string& message) {
    return {time, std::move(camera), std::move(kind), {{"message", message}}};
  }
  [[nodiscard]] bool is_alert() const { return details.contains("message"); }
};

/// Sums over some time of watching.
struct Effort {
  Seconds watched{};
  double side_seconds = 0;  ///< The chosen resolution and rate, each times how long it was in use.
  double rate_seconds = 0;
  int64_t analysed_frames = 0;
  Seconds latency{};  ///< Of those frames.

  Effort& operator+=(const Effort& other) {
    return *this = {watched + other.watched, side_seconds + other.side_seconds, rate_seconds + other.rate_seconds,
                    analysed_frames + other.analysed_frames, latency + other.latency};
  }
};

/// About a second for which a camera was watched without a break.
struct Stretch {
  std::string camera;
  TimeSpan span;
  Effort effort;
  int64_t counted = 0;
  std::string after_gap;  ///< Why it does not follow on from the one before. Empty if it does.
};

/// One analysed frame.
struct Analysis {
  Seconds arrival{};
  Seconds video_time{};  ///< Since the camera connected.
  Seconds latency{};
  adapt::Configuration configuration;
  double gflops = 0;
};

/// For any thread. It must not block.
class Journal {
 public:
  virtual ~Journal() = default;
  virtual void add(Happening happening) = 0;
  virtual void add(const Stretch& stretch) = 0;
  virtual void add(const std::string& camera, const Analysis& analysis) = 0;
};

}  // namespace saccade::live
