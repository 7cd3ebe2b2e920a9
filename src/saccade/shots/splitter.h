#pragma once

#include "saccade/base/context.h"
#include "saccade/image/histogram_engine.h"
#include "saccade/shots/shot.h"
#include "saccade/shots/transition_options.h"

namespace saccade::shots {

/// A time, or else a number of frames.
struct Length {
  Seconds time{};
  int64_t frames = 0;
};

struct SplitOptions {
  bool by_histogram = false;  ///< Kehoe and Smeaton's method: a cut wherever neighbours are `threshold` apart.
  double threshold = 0.15;
  double sensitivity = 0.5;
  TransitionOptions transitions;  ///< For benchmarks; `sensitivity` scales the main ones.
  int bins = 32;
  std::optional<Length> shortest;  ///< Without it, only boundaries within a fifth of a second are merged.
  bool middle_keyframe = false;
  bool skip_blank = false;  ///< Throws if no other shot is left.
  TimeSpan range{0s, Seconds::max()};
  image::Device device = image::Device::kAuto;
  media::ReaderOptions reading;  ///< Its threads and stop flag are taken from the context.
};

ShotList split(const std::string& location, const SplitOptions& options, const Context& context);

}  // namespace saccade::shots
