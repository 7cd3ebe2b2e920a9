#include "saccade/counting/sampling/configuration.h"

#include <cmath>

#include "saccade/base/error.h"
#include "saccade/base/text.h"

namespace saccade::sampling {

Configuration Configuration::parse(std::string_view text) {
  const std::string spelled = lower(text);
  std::vector<std::string_view> parts = split(spelled, "@");
  if (parts.size() == 2) {
    if (parts[0].ends_with('p')) parts[0].remove_suffix(1);
    if (parts[1].ends_with("fps")) parts[1].remove_suffix(3);
    const double side = to_number(parts[0]).value_or(0);
    const double rate = to_number(parts[1]).value_or(0);
    if (side >= 32 && side <= 2160 && side == std::floor(side) && rate >= 0.1 && rate <= 240) {
      return {static_cast<int>(side), rate};
    }
  }
  throw UsageError("{} is not a resolution and frame rate such as 360p@5 (32p to 2160p, at 0.1 to 240)", quote(text));
}

std::string Configuration::text() const { return std::format("{}p@{}", shorter_side, frames_per_second); }

Configuration default_configuration(const inference::ClassChoice& classes, bool poses) {
  if (poses) return {360, 5};
  for (size_t label = 0; label < classes.names.size(); ++label) {
    if (classes.wanted[label] && !inference::is_road_user(classes.names[label])) return {360, 5};
  }
  return {240, 5};
}

}  // namespace saccade::sampling
