#include "saccade/shots.h"

#include "saccade/base/error.h"
#include "saccade/base/thread_budget.h"
#include "saccade/shots/splitter.h"

namespace saccade {

Shots find_shots(const std::string& video, const ShotOptions& options) {
  if (!(options.sensitivity >= 0) || options.sensitivity > 1)
    throw UsageError("the sensitivity, {}, is not from 0 to 1", options.sensitivity);
  const shots::ShotList list = shots::split(video, {.sensitivity = options.sensitivity},
                                            {.threads = options.threads > 0 ? options.threads : usable_cores()});
  Shots found{.warnings = list.warnings};
  for (const shots::Shot& shot : list.shots)
    found.shots.push_back({shot.span.start, shot.span.end, shot.start_frame, shot.end_frame, shot.keyframe});
  return found;
}

}  // namespace saccade
