#pragma once

#include <optional>
#include <string>
#include <vector>

#include "saccade/base/calendar.h"
#include "saccade/counting/events/event.h"
#include "saccade/counting/events/site.h"

namespace saccade::counting {

/// What turns an event's numbers into words.
struct Legend {
  events::Site site;
  std::vector<std::string> classes;
  std::optional<Calendar> calendar;

  [[nodiscard]] std::string class_name(int label) const { return label == kUnknownLabel ? "unknown" : classes[label]; }
};

}  // namespace saccade::counting
