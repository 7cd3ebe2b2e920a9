#pragma once

#include <optional>
#include <span>
#include <vector>

#include "saccade/analytics/site.h"
#include "saccade/base/detection.h"
#include "saccade/base/time.h"

namespace saccade::analytics {

/// Catches objects that are too small for the resolution in use. In dense traffic they hide inside the blobs of
/// their neighbours, where the Lookout cannot see them; a closer look at a stretch of the line finds them.
class SpotCheck {
 public:
  /// `shrink` is how many source pixels make one analysed pixel. Near 1, no closer look is possible.
  SpotCheck(const std::vector<Line>& lines, Size frame, double shrink);

  /// The window to look at, if a check is due and something moves at a line.
  std::optional<Box> plan(Seconds now, std::span<const Detection> blobs);
  /// `closer` was found in the window, and `known` by the ordinary look.
  void compare(const Box& window, std::span<const Detection> closer, std::span<const Box> known,
               std::span<const Detection> blobs);

  [[nodiscard]] int64_t found() const { return found_; }
  [[nodiscard]] int64_t missed() const { return missed_; }
  [[nodiscard]] bool is_worrying() const;

 private:
  std::vector<Line> lines_;
  Size frame_;
  double zoom_;
  Seconds due_{};
  int64_t checks_ = 0;
  int64_t found_ = 0;
  int64_t missed_ = 0;
};

}  // namespace saccade::analytics
