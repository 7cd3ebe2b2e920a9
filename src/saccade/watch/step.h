#pragma once

#include <optional>
#include <string>
#include <vector>

#include "saccade/analytics/event.h"
#include "saccade/analytics/site.h"
#include "saccade/base/calendar.h"
#include "saccade/base/detection.h"
#include "saccade/base/frame.h"
#include "saccade/engine/operator.h"

namespace saccade::watch {

/// One analysed frame, and what the operators have made of it so far.
struct Step {
  std::optional<Frame> frame;  ///< None in the last step, on which every operator wraps up.
  std::vector<Detection> detections;
  std::vector<Detection> blobs;  ///< Whatever differs from the background.
  tracking::TrackUpdate tracks;
  std::vector<analytics::Event> events;
};

using Operator = engine::Operator<Step>;

/// What turns an event's numbers into words.
struct Legend {
  analytics::Site site;
  std::vector<std::string> classes;
  std::optional<Calendar> calendar;

  [[nodiscard]] std::string class_name(int label) const {
    return label == analytics::kUnknownLabel ? "unknown" : classes[label];
  }
};

}  // namespace saccade::watch
