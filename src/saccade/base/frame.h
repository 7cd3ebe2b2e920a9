#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "saccade/base/geometry.h"
#include "saccade/base/time.h"

namespace saccade {

/// A view of one colour component. Samples are 8 bits wide, or 16 when the frame's depth is over 8.
struct Plane {
  const uint8_t* data = nullptr;
  ptrdiff_t stride_bytes = 0;
  Size size;
  /// Plane samples per sample of the first plane; not size / size when a side is odd or only one field is used.
  double density_x = 1;
  double density_y = 1;
};

/// What the numbers in a frame's planes mean.
struct ColourSpace {
  enum class Matrix { kRgb, kBt601, kBt709, kBt2020 };
  enum class Transfer { kStandard, kHlg, kPq };

  Matrix matrix = Matrix::kRgb;
  Transfer transfer = Transfer::kStandard;
  bool full_range = true;
  bool wide_gamut = false;  ///< BT.2020 primaries.
  int bit_depth = 8;
};

/// Turns 0xAARRGGBB pixels in a picture's own colours into sRGB, in place. For any thread.
using ColourProfile = std::function<void(std::span<uint32_t>)>;

/// Takes an offset from the centre of the displayed picture to one from the centre of the stored picture.
struct Orientation {
  double xx = 1, xy = 0;
  double yx = 0, yy = 1;

  [[nodiscard]] bool swaps_sides() const { return std::abs(xy) > std::abs(xx); }
  bool operator==(const Orientation&) const = default;
};

struct Background;

/// A picture as the decoder left it, with what is needed to show it. Copies share the pixels.
/// image::FrameScaler makes upright sRGB of any size from it.
struct Frame {
  std::array<Plane, 3> planes;  ///< Y, Cb, Cr; or R, G, B.
  ColourSpace colour;
  Orientation orientation;
  Size size;  ///< As displayed, and the same for a whole video.
  Seconds time{};
  Seconds duration{};
  Seconds arrival{};  ///< Of its packet, by a live reader's clock.
  int64_t index = 0;  ///< Among all displayed frames, those passed over included.
  std::shared_ptr<const void> pixels;
  std::shared_ptr<const ColourProfile> profile;  ///< Null for sRGB.
  /// Added while a fixed camera's stream is analysed. It is right for this frame only until the next is analysed.
  std::shared_ptr<const Background> background;
};

/// What a fixed camera sees when nothing moves.
struct Background {
  Frame picture;
  Point sway;                          ///< How far the scene lies in the frame from its place in `picture`.
  std::array<float, 3> gain{1, 1, 1};  ///< Brings its R, G and B to the frame's exposure.
};

}  // namespace saccade
