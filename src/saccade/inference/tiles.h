#pragma once

#include <optional>
#include <span>
#include <vector>

#include "saccade/image/image.h"
#include "saccade/inference/tensor.h"

// Showing a detector only what differs from the background: those parts of its input are cut out as tiles, and packed
// into one smaller input. All boxes are in pixels of the whole input.
namespace saccade::inference {

/// How closely tiles are cut.
struct Tiling {
  float least_change;        ///< Of 255, over the noise.
  double surrounding_share;  ///< Of an area's size, on each side.
  double joining_cost;       ///< How many times the pixels are worth spending to keep tiles as they lie.
  double worth_packing;      ///< The share of the whole input from which that is shown instead.
  double clearly_changed;    ///< The share of an object under which its changed area may be only a part of it.
};
/// In dim or noisy video, only a part of an object stands out from the background.
inline constexpr Tiling kWideTiling{7, 0.2, 1.2, 0.7, 0.7};
inline constexpr Tiling kCloseTiling{9, 0.12, 1.05, 0.85, 0.3};

/// Where an input's fourth plane shows more than noise within `focus`. An object that reaches out of that is taken
/// whole, but not the scattered ones beyond it.
std::vector<Box> changed_areas(const ImageView<float>& difference, const Box& focus, const Tiling& tiling);

struct Tile {
  Box core;  ///< What it was cut out for.
  Box box;   ///< That with its surroundings.
  Point to;  ///< Its corner in the mosaic.

  [[nodiscard]] Point shift() const { return to - Point{box.left, box.top}; }
};

struct Mosaic {
  Size size;  ///< Multiples of 32.
  std::vector<Tile> tiles;

  /// Every area lies whole in some tile, as does each `standing` object that a tile's core would cut. Nothing if that
  /// would save little.
  static std::optional<Mosaic> of(std::span<const Box> areas, std::span<const Box> standing, Size input,
                                  const Tiling& tiling);

  /// `blank` is what each plane has between the tiles.
  void pack(const Tensor& input, std::span<const float> blank, Tensor& packed) const;
  /// Where a box that was found in the mosaic belongs. Nothing if it is another tile's to find.
  [[nodiscard]] std::optional<Box> unpack(const Box& found) const;
  [[nodiscard]] bool shows(const Box& box) const;
};

}  // namespace saccade::inference
