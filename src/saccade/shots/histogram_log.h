#pragma once

#include <deque>
#include <vector>

#include "saccade/image/histogram_engine.h"

namespace saccade::shots {

/// Each frame's histogram, for choosing keyframes once the shots are known. Of a stretch that outgrows kExactFrames
/// only every second is kept, then every fourth and so on, so that neither memory nor the search grows with it.
class HistogramLog {
 public:
  static constexpr size_t kExactFrames = 8192;

  /// A shot's start is marked at most `lag` frames after it.
  HistogramLog(size_t width, size_t lag) : width_(width), lag_(lag) {}

  /// Frames must follow one another.
  void add(int64_t frame, const float* shares);
  /// A shot may have begun.
  void mark();
  /// No keyframe before this frame will be asked for.
  void forget_before(int64_t frame);
  /// From `first` to before `end`.
  [[nodiscard]] int64_t medoid(int64_t first, int64_t end, const image::HistogramEngine& engine) const;

 private:
  void thin();

  size_t width_;
  size_t lag_;
  std::deque<int64_t> frames_;
  std::deque<float> shares_;
  size_t stretch_start_ = 0;
  int64_t stride_ = 1;
};

}  // namespace saccade::shots
