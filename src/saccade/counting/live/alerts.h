#pragma once

#include "saccade/counting/events/tamper.h"
#include "saccade/counting/frame_result.h"
#include "saccade/counting/live/camera_spec.h"

namespace saccade::live {

/// The alert rules that are about a camera's picture as it is now. They outlast a connection.
class Alerts {
 public:
  /// The spec must outlive it.
  explicit Alerts(const CameraSpec& spec) : spec_(spec), zones_(spec.site.zones.size()) {}

  struct Alert {
    std::string kind, message;
  };
  /// A crowd must last 3 seconds, and be gone for 30 before it is told of again.
  std::vector<Alert> see(const counting::FrameResult& result);
  [[nodiscard]] std::map<std::string, int> occupancy() const;

 private:
  struct Zone {
    int inside = 0;
    bool alerted = false;
    Seconds agreed{};  ///< When it last was as `alerted` says.
  };

  const CameraSpec& spec_;
  std::vector<Zone> zones_;
  events::TamperDetector tamper_;
};

}  // namespace saccade::live
