#pragma once

#include "saccade/base/grey_picture.h"
#include "saccade/enhance/follower.h"
#include "saccade/enhance/graph/graph.h"
#include "saccade/enhance/integrator.h"
#include "saccade/enhance/ridges.h"

namespace saccade::enhance {

/// One X-ray frame, and what the operators have made of it so far.
struct Exposure {
  Frame frame;  ///< Its first plane is used, which must be of more than 8 bits and of the frame's size.
  bool in_region = false;
  bool expected = false;  ///< The markers are likely to be registered.
  Region region;
  const Field* smoothed = nullptr;
  float noise = 0;
  bool ridged = false;
  const Field* ridges = nullptr;
  std::vector<Spot> spots;
  std::vector<Couple> couples;
  std::vector<Match> matches;
  std::vector<Strip> strips;
  bool lost = false;  ///< The markers are not in the region, so the whole frame is searched after all.
  bool registered = false;
  Couple markers;
  std::optional<Region> next_region;
  const Field* canvas = nullptr;
  const GreyPicture* picture = nullptr;  ///< Null unless this frame was added to it.
};

struct EnhancerOptions {
  static constexpr int kSideGrain = 64;
  static constexpr int kLeastFrameSide = 64;

  Size frame;
  Gauge gauge;
  bool bright_metal = false;
  bool strict = true;  ///< Markers must move, and have a wire between them.
  int side = 1024;     ///< Of the picture; a multiple of the grain.
  float memory = 1e6;  ///< In frames.
  XrayKernels kernels = vector_xray_kernels();
};

/// The flow graph of Triple-C's Fig. 2, which finds a balloon's markers and shows the stent between them.
class Enhancer {
 public:
  Enhancer(const EnhancerOptions& options, graph::Graph<Exposure>::Source source);

  graph::Graph<Exposure>& graph() { return graph_; }
  [[nodiscard]] const Follower& follower() const { return state_.follower; }
  /// Blank until a frame has been registered.
  [[nodiscard]] const GreyPicture& picture() const { return state_.picture; }
  /// Where a point of the sighting's frame is in the picture.
  [[nodiscard]] Point in_picture(Point point, const Sighting& sighting) const;

  /// What outlasts a frame.
  struct State {
    EnhancerOptions options;
    Field smoothed, ridges;
    Follower follower;
    Integrator integrator;
    GreyPicture picture;
  };

 private:
  State state_;
  graph::Graph<Exposure> graph_;
};

/// Trained on made-up sequences by tools/train_forecast.sh.
forecast::Forecaster built_in_forecaster();

}  // namespace saccade::enhance
