#pragma once

#include <array>

#include "saccade/image/image.h"

namespace saccade::match {

/// Finds plain bars around a video. A side has one if some frame shows its sharp edge, and no frame reaches into it.
class Borders {
 public:
  void add(const Image<uint8_t>& frame);

  /// What lies inside them, from 0 to 1.
  [[nodiscard]] Box window() const;
  /// Their grey level.
  [[nodiscard]] uint8_t level() const { return level_; }

 private:
  struct Side {
    double thinnest = 1;
    bool sharp = false;
  };
  std::array<Side, 4> sides_;  ///< Left, top, right, bottom.
  uint8_t level_ = 0;
};

}  // namespace saccade::match
