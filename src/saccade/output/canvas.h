#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "saccade/base/frame.h"
#include "saccade/image/frame_scaler.h"

namespace saccade::output {

struct Colour {
  uint32_t rgb = 0;
  double opacity = 1;

  [[nodiscard]] Colour faded(double to) const { return {rgb, to}; }
};

inline constexpr Colour kWhite{0xFFFFFF};
inline constexpr Colour kBlack{0x000000};

/// Bright colours that are easy to tell apart, in a cycle.
Colour palette(int64_t index);

/// A frame to draw on. Positions are in the canvas's pixels; widths and text are sized to suit the canvas.
class Canvas {
 public:
  explicit Canvas(Size size);
  ~Canvas();

  /// Replaces everything with the frame, or a region of it, stretched to fit.
  void show(const Frame& frame, const std::optional<Box>& region = {});

  void stroke(std::span<const Point> points, Colour colour, double width);
  void outline(std::span<const Point> polygon, Colour colour, double width);
  void fill(std::span<const Point> polygon, Colour colour);
  /// Text on a plate, kept inside the canvas. `anchor` says which point of the plate goes at `at`.
  void label(const std::string& text, Point at, UnitPoint anchor, Colour plate, double text_size = 1);

  [[nodiscard]] Size size() const { return size_; }
  /// The pixels in one unit of width.
  [[nodiscard]] double unit() const { return unit_; }
  [[nodiscard]] std::span<const uint32_t> pixels() const { return pixels_; }

 private:
  struct Pen;
  void trace(std::span<const Point> points, Colour colour);

  Size size_;
  double unit_;
  std::vector<uint32_t> pixels_;
  image::FrameScaler scaler_;
  std::unique_ptr<Pen> pen_;
};

Polygon corners_of(const Box& box);

}  // namespace saccade::output
