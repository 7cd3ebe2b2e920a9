#pragma once

#include "saccade/inference/model_input.h"
#include "saccade/inference/tiles.h"

namespace saccade::inference {

/// A box of which less has changed may be a part of the background.
inline constexpr double kEnoughChanged = 0.25;

/// The share of the box that differs from the background, by an input's fourth plane. All, if there is no background.
double changed_share(const ImageView<float>& difference, const Box& box);

/// Chooses the tiles for one stream's views, and remembers the objects that stand outside them. Boxes are in the
/// input's pixels.
class Tiler {
 public:
  struct Moment {
    Seconds time{};
    Point sway;  ///< In the frame's pixels.
  };

  explicit Tiler(double confidence = 0) : confidence_(confidence) {}

  /// Nothing if the whole view must be looked at. Else what stands outside the tiles is added to `unchanged`.
  std::optional<Mosaic> choose(const View& view, const Moment& at, const InputBuffer& input,
                               std::vector<Detection>& unchanged);
  /// All that is in the view now.
  void remember(const View& view, const Moment& at, const InputBuffer& input, bool seen_whole,
                std::span<const Detection> found);

 private:
  struct Memory {
    View view;
    Seconds seen_whole{};
    Point sway;
    std::vector<Detection> standing;  ///< Alike with the background, and in one place twice.
    std::vector<Box> faint;           ///< Moving or new, but too like the background to be sure of a tile.
  };
  std::vector<Memory>::iterator memory_of(const View& view);

  double confidence_;
  std::vector<Memory> memories_;
};

}  // namespace saccade::inference
