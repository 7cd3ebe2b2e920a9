#pragma once

#include "saccade/enhance/graph/graph.h"
#include "saccade/enhance/integrator.h"
#include "saccade/enhance/marker_tracker.h"
#include "saccade/enhance/ridges.h"
#include "saccade/image/image.h"

namespace saccade::enhance {

/// One X-ray frame, and what the operators have made of it so far.
struct FrameItem {
  Frame frame;  ///< Its first plane is used, which must be of more than 8 bits and of the frame's size.
  bool in_region = false;
  bool expected = false;  ///< The markers are likely to be registered.
  Region region;
  const RegionImage* smoothed = nullptr;
  float noise = 0;
  bool ridged = false;
  const RegionImage* ridges = nullptr;
  std::vector<Blob> blobs;
  std::vector<MarkerPair> pairs;
  std::vector<Match> matches;
  std::vector<WireMap> wire_maps;
  bool lost = false;  ///< The markers are not in the region, so the whole frame is searched after all.
  bool registered = false;
  MarkerPair markers;
  std::optional<Region> next_region;
  const RegionImage* canvas = nullptr;
  const Image<uint16_t>* picture = nullptr;  ///< Null unless this frame was added to it.
};

struct EnhancerOptions {
  static constexpr int kSideGrain = 64;
  static constexpr int kLeastFrameSide = 64;

  Size frame;
  MarkerGeometry geometry;
  bool bright_metal = false;
  bool strict = true;  ///< Markers must move, and have a wire between them.
  int side = 1024;     ///< Of the picture; a multiple of the grain.
  float memory = 1e6;  ///< In frames.
  MarkerOptions markers;
  std::optional<MarkerPair> given;  ///< Where the markers are in the first frame, if a user has said.
  XrayKernels kernels = vector_xray_kernels();
};

/// The flow graph of Triple-C's Fig. 2, which finds a balloon's markers and shows the stent between them.
class Enhancer {
 public:
  Enhancer(const EnhancerOptions& options, graph::Graph<FrameItem>::Source source);

  graph::Graph<FrameItem>& graph() { return graph_; }
  [[nodiscard]] const MarkerTracker& tracker() const { return state_.tracker; }
  /// Blank until a frame has been registered.
  [[nodiscard]] const Image<uint16_t>& picture() const { return state_.picture; }
  /// Where a point of the observation's frame is in the picture.
  [[nodiscard]] Point in_picture(Point point, const MarkerObservation& observation) const;

  /// What outlasts a frame.
  struct State {
    EnhancerOptions options;
    RegionImage smoothed, ridges;
    MarkerTracker tracker;
    Integrator integrator;
    Image<uint16_t> picture;
  };

 private:
  State state_;
  graph::Graph<FrameItem> graph_;
};

/// Trained on made-up sequences by tools/train_forecast.sh.
forecast::Forecaster built_in_forecaster();

}  // namespace saccade::enhance
