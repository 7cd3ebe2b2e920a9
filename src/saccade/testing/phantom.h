#pragma once

#include <array>
#include <vector>

#include "saccade/image/image.h"

namespace saccade::testing {

struct PhantomOptions {
  uint32_t seed = 1;  ///< Chooses the anatomy, and the stent's place, lie, length and motion.
  int side = 1024;
  double field_mm = 180;
  double frames_per_second = 15;
  double photons = 600;  ///< On a bright pixel.
  bool markers = true;
  bool wire = true;
  int distractors = 8;  ///< Clips and electrodes. Two stand as far apart as the markers.
  bool catheter = true;
  /// In frames, from the first to before the second.
  std::array<int, 2> injection{};  ///< Contrast fills the arteries.
  std::array<int, 2> away{};       ///< The table moves, and takes the stent out of view and back.
  /// If there are any, these are played forth and back behind the stent, in place of made-up anatomy.
  std::vector<Image<uint16_t>> backdrop;
};

/// A made-up X-ray sequence of a stent in a beating, breathing chest, with quantum noise, whose truth is known.
/// Points are in pixels, whose centres are whole numbers.
class Phantom {
 public:
  explicit Phantom(PhantomOptions options);

  [[nodiscard]] Frame frame(int index) const;

  [[nodiscard]] double pixel_mm() const { return options_.field_mm / options_.side; }
  [[nodiscard]] double marker_distance_mm() const { return length_; }
  [[nodiscard]] std::array<Point, 2> markers(int index) const;
  /// Both, with room around them.
  [[nodiscard]] bool markers_in_view(int index) const;
  [[nodiscard]] std::vector<Point> on_struts(int index) const;
  /// In rows along the stent, a millimetre apart, so that neighbours differ by little but noise.
  [[nodiscard]] std::vector<Point> beside_stent(int index) const;

 private:
  using Curve = std::vector<Point>;

  /// From millimetres along the wire from the stent's middle, and across it.
  [[nodiscard]] Point place(int index, double along, double across) const;
  [[nodiscard]] Point table_shift(int index) const;
  [[nodiscard]] std::vector<Curve> struts(int index) const;
  [[nodiscard]] std::vector<float> anatomy(int index) const;

  PhantomOptions options_;
  Point home_, beat_;
  double angle_, length_, bend_, pulse_;
  std::vector<Point> distractors_;
  std::vector<Curve> arteries_;
  std::vector<float> chest_, noise_;
};

/// How much darker a 16-bit plane is on the struts than beside them, in deviations of its noise. The points must be in
/// it.
double contrast_to_noise(const Plane& plane, std::span<const Point> struts, std::span<const Point> beside);

}  // namespace saccade::testing
