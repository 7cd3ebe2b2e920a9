#pragma once

#include <array>
#include <initializer_list>

#include "saccade/library/signs/outline.h"
#include "saccade/library/signs/tensor.h"

namespace saccade::signs {

/// An outline laid over a place in a frame. The outline must outlive it.
class Fitting {
 public:
  Fitting(const Outline& outline, const Frame& frame, const Box& guess);

  /// Moves the outline by ever smaller strides for as long as its first `count` edges agree better. Gives how well.
  float settle(size_t count, std::initializer_list<float> strides);

  /// From 0 to 1: how far the frame's edges follow the whole outline, beyond what chance would give.
  [[nodiscard]] float score() const;
  [[nodiscard]] Box box() const;

 private:
  /// Shift across and down, growth, and widening; all in pixels at the outline's rim.
  using Pose = std::array<float, 4>;
  struct Placing {
    float x, y, zoom_x, zoom_y;
  };

  [[nodiscard]] Placing placing_of(const Pose& pose) const;
  /// How well the frame's edge at a point of the outline lies along `edge`, from -1 to 1.
  [[nodiscard]] float agreement(const Edge& edge, const Placing& placing, float x, float y) const;

  const Outline& outline_;
  Box guess_;
  float reach_;
  Tensor seen_;
  Pose pose_{};
};

}  // namespace saccade::signs
