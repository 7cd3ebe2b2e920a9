#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "saccade/inference/picture_model.h"

namespace saccade::inference {

inline constexpr const char* kDefaultEmbedder = "dinov2-small";

/// Describes a picture as a vector, with a model whose head is `embedding` or `siglip`. Like pictures have a high dot
/// product. Safe for several threads at once; each then runs a copy of the model.
class Embedder {
 public:
  Embedder(const Model& model, int threads, InferenceClient inference = {}, const PictureOptions& options = {});

  [[nodiscard]] Size input_size() const;
  /// Runs the model to find out, so keep the answer.
  int dimensions();
  /// `pixels` are 0xAARRGGBB, in rows without padding, and their alpha is ignored. The result has unit length.
  std::vector<float> embed(std::span<const uint32_t> pixels, Size size);
  [[nodiscard]] std::vector<float> embed(const Frame& frame) const;

 private:
  PictureModel model_;
};

}  // namespace saccade::inference
