#pragma once

#include "saccade/fleet/placement_planner.h"

namespace saccade::fleet {

struct Offer {
  std::string model;
  double accuracy = 0;
  Seconds latency{};  ///< In whole milliseconds, rounded up.
};

/// Why a query cannot be met, and what could be.
struct Impossibility {
  std::string reason;
  std::vector<Offer> offers;  ///< The quickest first. Each is more accurate than those before it.
};

/// Nothing if the query could be met with every core in `idle` to itself. Its camera must exist.
std::optional<Impossibility> examine(const Query& query, const PlacementPlanner& planner, std::span<const Card> models,
                                     const Conditions& idle);

}  // namespace saccade::fleet
