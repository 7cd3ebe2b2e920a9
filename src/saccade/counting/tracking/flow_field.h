#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "saccade/counting/tracking/motion_filter.h"

namespace saccade::tracking {

/// Remembers how objects lately moved in each part of the picture. At a low frame rate, that is the only hint
/// of where a new object will be next.
class FlowField {
 public:
  explicit FlowField(Size frame);

  void learn(const Box& box, int family, const Motion& motion);
  /// The motion of earlier objects like this one here, if there were any.
  [[nodiscard]] std::optional<Motion> expect(const Box& box, int family) const;

 private:
  struct Sample {
    Point centre;
    int family;
    Motion motion;
  };
  [[nodiscard]] int column_of(double x) const;
  [[nodiscard]] int row_of(double y) const;

  Size frame_;
  std::vector<std::deque<Sample>> cells_;
};

}  // namespace saccade::tracking
