#pragma once

#include <optional>

#include "saccade/shots/frame_signature.h"

namespace saccade::shots {

/// Tells a cut as it comes, from a few frames a second. It cannot wait to see what follows, so it asks for much.
class LiveCutDetector {
 public:
  /// `rgb` is three planes of `size`, from 0 to 1.
  bool is_cut(std::span<const float> rgb, Size size);
  bool is_cut(const FrameSignature& now);

 private:
  std::optional<FrameSignature> latest_;
  float recent_peak_ = 0;
};

}  // namespace saccade::shots
