#pragma once

#include <unordered_map>

#include "saccade/inference/catalogue.h"
#include "saccade/inference/tensor_model.h"

namespace saccade::inference {

inline constexpr const char* kDefaultTextEmbedder = "siglip-base";

/// A unigram vocabulary (Kudo, 2018), as Hugging Face's tokenizer.json holds it.
class UnigramPieces {
 public:
  explicit UnigramPieces(std::string_view json);

  /// The likeliest pieces of each word, in lower case and without punctuation. Letters that it lacks are left out.
  [[nodiscard]] std::vector<int64_t> encode(std::string_view text) const;

 private:
  struct Piece {
    int64_t token = 0;
    double log_probability = 0;
  };
  std::unordered_map<std::string, Piece> pieces_;
};

/// Describes English words as a vector, which has a high dot product with those that an Embedder of the same model
/// gives to pictures of them. The model's head is `siglip`.
class TextEmbedder {
 public:
  TextEmbedder(const Model& model, int threads);

  /// Of unit length. Only the first few dozen words count.
  [[nodiscard]] std::vector<float> embed(std::string_view text) const;

 private:
  UnigramPieces pieces_;
  TensorModel tower_;
};

}  // namespace saccade::inference
