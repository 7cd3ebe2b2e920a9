#pragma once

#include <optional>
#include <vector>

#include "saccade/base/detection.h"
#include "saccade/base/frame.h"
#include "saccade/counting/events/event.h"
#include "saccade/counting/motion/thumbnail.h"
#include "saccade/counting/sampling/configuration.h"
#include "saccade/counting/sampling/region.h"
#include "saccade/media/video_reader.h"

namespace saccade::counting {

/// What a StreamAnalyser has made of one frame, or of the stream's end.
struct FrameResult {
  std::optional<Frame> frame;  ///< None at the end.
  motion::Thumbnail thumbnail;
  sampling::Configuration configuration;
  sampling::Configuration wish;        ///< What that would be without overload.
  std::optional<sampling::View> view;  ///< None if the frame was skipped, and so has no detections or tracks.
  bool analysed = false;               ///< The detector ran. In a still scene, its last detections are used again.
  std::vector<Detection> detections;
  std::vector<Detection> blobs;  ///< Whatever differs from the background.
  tracking::TrackUpdate tracks;
  std::vector<events::Event> events;  ///< Each comes once it is certain, a little after its own time.
  double gflops = 0;                  ///< Spent on this frame, checks included.
  media::Demand next_demand;          ///< What to ask of the decoder from now on.

  [[nodiscard]] bool has_tracks() const { return view || !frame; }
};

}  // namespace saccade::counting
