#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "saccade/inference/picture_model.h"

namespace saccade::inference {

inline constexpr const char* kDefaultFaceFinder = "yunet";

/// In pixels of the frame as displayed.
struct Face {
  Box box;
  std::array<Point, 5> landmarks;  ///< The eyes, the tip of the nose, the corners of the mouth; pairs left to right.
  float score = 0;
};

/// Finds faces with a model whose head is `yunet` (Wu et al., 2023). Safe for several threads at once.
class FaceFinder {
 public:
  /// The options' `side` is the longer one at which a frame is looked at: 640 by default, and rounded up to 32.
  FaceFinder(const Model& model, int threads, InferenceClient inference = {}, const PictureOptions& options = {});

  /// The largest face comes first.
  std::vector<Face> find(const Frame& frame) const;

 private:
  PictureModel model_;
  double confidence_;
  int longer_side_;
};

/// The face upright, from the top of its forehead to its chin, as 0xAARRGGBB pixels. The frame's edge is repeated where
/// it runs out.
/// `extent` is its height over the distance from the eyes to the mouth.
std::vector<uint32_t> aligned_face(const Frame& frame, const Face& face, Size size, double extent = 3);

}  // namespace saccade::inference
