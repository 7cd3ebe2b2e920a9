#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "saccade/base/detection.h"
#include "saccade/base/time.h"
#include "saccade/counting/events/site.h"

namespace saccade::events {

/// Catches objects that are too small for the resolution in use. In dense traffic they hide inside the blobs of
/// their neighbours, where the BlobTracker cannot see them; running the detector on an enlarged stretch of the line
/// finds them.
class SpotCheck {
 public:
  SpotCheck(const std::vector<Line>& lines, Size frame) : lines_(lines), frame_(frame) {}

  /// The window to look at, if a check is due and something moves at a line. It has the shape of `view`, in which
  /// `shrink` source pixels made one analysed pixel. Near 1, there is no more detail to enlarge.
  std::optional<Box> plan(Seconds now, std::span<const Detection> blobs, const Box& view, double shrink);
  /// `closer` was found in the window, and `known` by the ordinary detection, at resolution `side`.
  void compare(const Box& window, std::span<const Detection> closer, std::span<const Box> known,
               std::span<const Detection> blobs, int side);

  struct Findings {
    int64_t found = 0;
    int64_t missed = 0;
    int side = 0;  ///< Of a single check.

    [[nodiscard]] bool is_worrying() const;
  };
  [[nodiscard]] const Findings& overall() const { return overall_; }
  /// Whether the latest checks are worrying. If so they are forgotten, since the resolution is about to change.
  bool take_alarm();
  /// The least resolution at which the latest checks found enough objects, hardly any of them missed.
  [[nodiscard]] std::optional<int> sufficient_side() const;

 private:
  std::vector<Line> lines_;
  Size frame_;
  Seconds due_{};
  int64_t checks_ = 0;
  Findings overall_;
  std::deque<Findings> latest_;
};

}  // namespace saccade::events
