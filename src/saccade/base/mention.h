#pragma once

#include <string>
#include <vector>

#include "saccade/base/time.h"

namespace saccade {

/// Something that a video or picture shows or says: a line of text, a name or a label.
struct Mention {
  std::string text;
  std::string kind;  ///< Such as "written", "spoken" or "place". May be empty.
  double score = 1;
  TimeSpan span;
};
using Mentions = std::vector<Mention>;

}  // namespace saccade
