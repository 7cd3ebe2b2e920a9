#pragma once

#include "saccade/fleet/package.h"
#include "saccade/inference/runtime.h"

namespace saccade::fleet {

struct Trial {
  Profile profile;
  /// How far the outputs move when every unit runs on its own: the worst one's root mean square, over its own.
  double difference = 0;
};
/// Times each unit on one thread, and scales the times to add up to that of the whole, which needs no copies between.
Trial measure(const Package& package, const inference::RuntimeOptions& runtime);
/// The same, done only once on each machine.
Profile profile_of(const Package& package, const inference::RuntimeOptions& runtime);

}  // namespace saccade::fleet
