#pragma once

#include "saccade/base/context.h"
#include "saccade/enhance/cost_log.h"
#include "saccade/enhance/enhancer.h"
#include "saccade/media/video_reader.h"

namespace saccade::enhance {

struct EnhanceOptions {
  media::ReaderOptions reading;
  TimeSpan range{0s, Seconds::max()};
  Sizes sizes;                       ///< A pixel size here overrides the file's.
  std::optional<bool> bright_metal;  ///< None: as the file says, or else the other way.
  bool strict = true;
  /// Where a user has seen the markers in the first frame. They are then taken without the usual checks.
  std::optional<std::array<UnitPoint, 2>> given_markers;
  MarkerOptions markers;    ///< For benchmarks.
  std::optional<int> side;  ///< None: the frame's, up to 1024.
  float memory = EnhancerOptions().memory;
  bool live = false;  ///< Keep the latency flat, and play a file at its own pace.
  std::optional<Seconds> budget;
  std::vector<Path> pictures;
};

/// An early frame, and the spots in it that were held to be possible markers, the clearest first.
struct CandidateFrame {
  Frame frame;
  std::vector<Blob> blobs;
};

struct Enhancement {
  media::VideoInfo video;
  Sizes sizes;
  bool bright_metal = false;
  bool live = false;
  std::vector<MarkerObservation> observations;
  TrackerDiagnostics diagnostics;
  MarkerGeometry geometry;
  CandidateFrame candidates;
  bool markers_given = false;
  Image<uint16_t> picture;  ///< Blank, and not written, if no frame was integrated.
  CostLog costs;
  forecast::Machine machine;
  std::vector<std::string> warnings;

  [[nodiscard]] int64_t frames() const { return std::ssize(costs.frames); }
  [[nodiscard]] int64_t integrated_frames() const {
    return std::ranges::count(observations, true, &MarkerObservation::integrated);
  }
};

/// Until the sequence ends or its reader is stopped. A file in which nothing is found is read again for the other
/// polarity and for larger markers, unless those were given. The forecaster goes on learning.
Enhancement enhance(const std::string& location, const EnhanceOptions& options, forecast::Forecaster& forecaster,
                    const Context& context);

}  // namespace saccade::enhance
