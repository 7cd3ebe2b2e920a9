#pragma once

#include <span>
#include <vector>

#include "saccade/adapt/grid.h"
#include "saccade/adapt/subject.h"
#include "saccade/models/detector.h"

namespace saccade::adapt {

/// One run of a pose model is as much work as detecting in so many pixels.
inline constexpr double kPoseModelPixels = 100'000;

/// Above this target, ever less is given up for cost, and at 1 the best choice wins whatever it costs.
inline constexpr double kHighestThriftyTarget = 0.93;

struct Choice {
  Configuration nominal;  ///< Its place in the grid.
  Configuration real;     ///< Capped by the source.
  double cost = 0;        ///< In pixels a second.
};

/// The choices that differ for one stream and detector, cheapest first.
using Menu = std::vector<Choice>;
Menu make_menu(const Grid& grid, const Subject& subject, const models::Detector& detector);

/// The choice that is most like `wish`.
const Choice& nearest(std::span<const Choice> menu, const Configuration& wish);

/// The cheapest choice whose accuracy meets `target`. If that is out of reach, the cheapest that meets the next
/// lower threshold, and so on. `accuracies` are in the grid's order.
const Choice& choose(std::span<const Choice> menu, const Grid& grid, std::span<const double> accuracies, double target);

}  // namespace saccade::adapt
