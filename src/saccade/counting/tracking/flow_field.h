#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "saccade/base/detection.h"
#include "saccade/counting/tracking/motion_filter.h"

namespace saccade::tracking {

/// The family of a moving blob, which may be anything.
inline constexpr int kAnyFamily = -1;

/// Remembers how objects lately moved in each part of the picture. At a low frame rate, that is the only hint
/// of where a new object will be next. It also tells what usually takes a path.
class FlowField {
 public:
  explicit FlowField(Size frame);

  void learn(const Detection& detection, const Motion& motion);
  /// The motion of earlier objects like this one here, if there were any.
  [[nodiscard]] std::optional<Motion> expect(const Box& box, int family) const;

  struct Sample {
    Box box;
    int label, family;
    Motion motion;
  };
  /// Earlier objects, of any family, that were about as large here and moved in much the same way.
  [[nodiscard]] std::vector<Sample> like(const Box& box, Point velocity) const;

 private:
  /// With each sample within reach of the box, and its distance as a share of that reach.
  void visit_near(const Box& box, const std::function<void(const Sample&, double)>& visit) const;
  [[nodiscard]] int column_of(double x) const;
  [[nodiscard]] int row_of(double y) const;

  Size frame_;
  std::vector<std::deque<Sample>> cells_;
};

}  // namespace saccade::tracking
