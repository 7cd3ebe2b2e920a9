#pragma once

#include <optional>

#include "saccade/shots/sketch.h"

namespace saccade::shots {

/// Tells a cut as it comes, from a few frames a second. It cannot wait to see what follows, so it asks for much.
class CutSensor {
 public:
  /// `rgb` is three planes of `size`, from 0 to 1.
  bool is_cut(std::span<const float> rgb, Size size);
  bool is_cut(const Sketch& now);

 private:
  std::optional<Sketch> latest_;
  float unrest_ = 0;
};

}  // namespace saccade::shots
