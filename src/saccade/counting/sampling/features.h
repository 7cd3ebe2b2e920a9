#pragma once

#include <array>
#include <span>

#include "saccade/counting/sampling/configuration.h"
#include "saccade/counting/sampling/object_motion.h"

// The movement features of PFad (section III.B). Lengths are in frame sides or an object's own sizes, rates are
// per second, and all are logarithms, so the source's size and frame rate do not show in them.
namespace saccade::sampling {

/// Each is summarised by its least, greatest and mean value and its deviation.
enum Quantity : size_t {
  kSmallness,
  kPositionChange,
  kSizeChange,
  kAspectChange,
  kPairDistance,
  kRelativeVelocity,
  kObjectCount,
  kQuantities
};

inline constexpr size_t kStatistics = 4;
/// A slot ends with its resolution, its rate, and the share of sure detections that no track took.
inline constexpr size_t kSlotFeatures = kQuantities * kStatistics + 3;
inline constexpr size_t kSlots = 3;

/// The latest slot first.
using Features = std::array<float, kSlots * kSlotFeatures>;

/// The greatest speed in the latest slot, in object sizes a second.
double top_speed(const Features& features);

class FeatureWindow {
 public:
  explicit FeatureWindow(Size frame) : frame_(frame) {}

  /// One analysed frame. Time grows with the number of objects, not of their pairs.
  void add(std::span<const ObjectMotion> motions, size_t untracked);
  /// Ends the slot, which was analysed at `used`.
  const Features& close(const Configuration& used);

 private:
  struct Summary {
    double count = 0, least = 0, greatest = 0, sum = 0, sum_of_squares = 0;

    void add(double value);
  };

  Size frame_;
  std::array<Summary, kQuantities> slot_{};
  double tracked_ = 0;
  double untracked_ = 0;
  Features features_{};
};

}  // namespace saccade::sampling
