#pragma once

#include <optional>
#include <string>
#include <vector>

#include "saccade/adapt/configuration.h"
#include "saccade/adapt/region.h"
#include "saccade/analytics/event.h"
#include "saccade/analytics/site.h"
#include "saccade/analytics/thumbnail.h"
#include "saccade/base/calendar.h"
#include "saccade/base/detection.h"
#include "saccade/base/frame.h"
#include "saccade/engine/operator.h"

namespace saccade::watch {

/// One watched frame, and what the operators have made of it so far.
struct Step {
  std::optional<Frame> frame;  ///< None in the last step, on which every operator wraps up.
  analytics::Thumbnail thumbnail;
  adapt::Configuration configuration;
  std::optional<adapt::View> view;  ///< None if the frame was passed over, and so has no detections or tracks.
  bool analysed = false;            ///< The detector ran. In a still scene, its last detections are used again.
  std::vector<Detection> detections;
  std::vector<Detection> blobs;  ///< Whatever differs from the background.
  tracking::TrackUpdate tracks;
  std::vector<analytics::Event> events;

  [[nodiscard]] bool has_tracks() const { return view || !frame; }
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
