#pragma once

#include <span>
#include <vector>

#include "saccade/counting/sampling/grid.h"
#include "saccade/counting/sampling/stream_spec.h"
#include "saccade/inference/detector.h"

namespace saccade::sampling {

/// One run of a pose model is as much work as detecting in so many pixels.
inline constexpr double kPoseModelPixels = 100'000;

/// Above this target, ever less is given up for cost, and at 1 the best choice wins whatever it costs.
inline constexpr double kHighestEconomicalTarget = 0.93;

struct Candidate {
  Configuration nominal;  ///< Its place in the grid.
  Configuration real;     ///< Capped by the source.
  double cost = 0;        ///< In pixels a second.
};

/// The choices that differ for one stream and detector, cheapest first.
using Candidates = std::vector<Candidate>;
Candidates make_candidates(const Grid& grid, const StreamSpec& stream, const inference::Detector& detector);

/// With more resolutions between and below the grid's, for a sampler that fits them to the objects. Each is predicted
/// as the grid's nearest is.
Candidates with_finer_steps(const Candidates& candidates, const StreamSpec& stream,
                            const inference::Detector& detector);

/// The choice that is most like `wish`.
const Candidate& nearest(std::span<const Candidate> candidates, const Configuration& wish);

/// The cheapest choice whose accuracy meets `target`. If that is out of reach, the cheapest that meets the next
/// lower threshold, and so on. `accuracies` are in the grid's order.
const Candidate& choose(std::span<const Candidate> candidates, const Grid& grid, std::span<const double> accuracies,
                        double target);

}  // namespace saccade::sampling
