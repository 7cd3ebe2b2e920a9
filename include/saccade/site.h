#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace saccade {

/// From the top left of the picture as it is displayed, 0 to 1. Forward is toward the right hand of someone walking
/// from the first point to the second: downward, for a line drawn left to right.
struct CountingLine {
  double x1 = 0, y1 = 0, x2 = 0, y2 = 0;
};

/// What to measure in a camera's view. An object is where the bottom centre of its box is.
struct CountingSite {
  /// Like a line's ends, from 0 to 1.
  struct Corner {
    double x = 0, y = 0;
  };
  struct Line {
    std::string name;  ///< Empty: "line1", "line2" and so on.
    CountingLine ends;
  };
  struct Zone {
    std::string name;  ///< Empty: "zone1" and so on.
    std::vector<Corner> corners;
  };
  /// A rectangle on flat ground, over which speeds are measured.
  struct Ground {
    std::array<Corner, 4> corners;               ///< In order around it.
    double first_side_m = 0, second_side_m = 0;  ///< From the first corner to the second, and on to the third.
    std::optional<double> speed_limit_kmh;
  };

  std::vector<Line> lines;
  std::vector<Zone> zones;
  std::optional<Ground> ground;
};

/// Something that an object did. It is given once it is certain, a little after its own time.
struct SiteEvent {
  enum class Kind {
    kObject,    ///< It proved to be moving. Only where the site has no lines.
    kCrossing,  ///< Of the line `place`.
    kEnter,     ///< The zone `place`.
    kLeave,     ///< The zone `place`, after `dwell`.
    kMovement,  ///< It came in by `place` and left by `exit`. Timed at its entry.
    kSpeed,     ///< It passed over the ground at `speed_kmh`.
  };

  Kind kind = Kind::kObject;
  std::chrono::duration<double> time{};  ///< From the first frame.
  std::int64_t track = 0;
  int class_id = 0;
  std::string class_name;
  std::string place, exit;
  bool forward = false;
  std::chrono::duration<double> dwell{};
  double speed_kmh = 0, speed_spread_kmh = 0;
  bool speeding = false;  ///< Over the limit by more than the spread.
};

struct LineTotal {
  std::string name;
  std::int64_t forward = 0, backward = 0;
};

}  // namespace saccade
