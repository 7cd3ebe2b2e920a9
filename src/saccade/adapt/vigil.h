#pragma once

#include <span>
#include <vector>

#include "saccade/adapt/change_sensor.h"
#include "saccade/adapt/gaze.h"
#include "saccade/adapt/movers.h"

namespace saccade::adapt {

/// Keeps watch between the detector's looks, for what leaves no trajectory to adapt to. It tells changes that known
/// objects account for from mysteries, which the detector looked at in vain, and from news.
class Vigil {
 public:
  /// Both must outlive it.
  Vigil(ChangeSensor& sensor, const Region& region) : sensor_(sensor), region_(region) {}

  /// Whether anything has changed since the last look. Mysteries count ever more rarely while they last.
  [[nodiscard]] bool stirred(Seconds now) const;
  /// Changes that are neither known objects nor mysteries.
  [[nodiscard]] std::vector<Box> news(Seconds now) const;
  /// Whether a mystery at a line or zone is due for a look at a higher resolution.
  [[nodiscard]] bool puzzled(Seconds now) const;

  /// Takes in a look at the current frame. Gives the changes that it came upon.
  std::vector<Box> note(const Glance& glance, std::span<const Mover> movers, bool closer);

 private:
  [[nodiscard]] std::vector<Box> expected(Seconds now) const;

  ChangeSensor& sensor_;
  const Region& region_;
  Seconds looked_{};
  std::vector<Box> objects_;
  std::vector<Mover> movers_;
  std::vector<Box> mysteries_;
  Seconds patience_{};
  Seconds puzzled_over_{};
};

}  // namespace saccade::adapt
