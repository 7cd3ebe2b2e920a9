#include "saccade/base/context.h"

#include "saccade/base/error.h"
#include "saccade/base/text.h"

namespace saccade {

Progress Progress::at(std::string_view stage, Seconds position, std::optional<Seconds> duration) {
  return {stage, duration ? std::optional(position / *duration) : std::nullopt, clock_text(position)};
}

void Context::checkpoint(const Progress& progress) const {
  if (stopped()) throw Error("interrupted");
  report(progress);
}

}  // namespace saccade
