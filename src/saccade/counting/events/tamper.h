#pragma once

#include <optional>
#include <vector>

#include "saccade/counting/motion/thumbnail.h"

namespace saccade::events {

/// Notices a camera being turned away or covered, by where the picture's edges lie. Dusk, a passing lorry and the
/// switch to infrared are neither.
class TamperDetector {
 public:
  enum class Finding { kMoved, kBlinded };

  /// Gives each finding once, when it has lasted 10 seconds.
  std::optional<Finding> see(const motion::Thumbnail& picture, Seconds now);

 private:
  std::vector<float> usual_edges_;
  bool usually_grey_ = false;
  bool blinded_ = false;
  Seconds judged_{};
  Seconds familiar_{};  ///< When it last looked as usual.
};

}  // namespace saccade::events
