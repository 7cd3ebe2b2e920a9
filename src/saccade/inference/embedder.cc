#include "saccade/inference/embedder.h"

#include <algorithm>
#include <cmath>

#include "saccade/base/error.h"
#include "saccade/image/pixel_frame.h"

namespace saccade::inference {
namespace {

/// Exports often put every patch's token first, and the picture's own after it.
std::vector<float> read_embedding(std::span<const TensorView> outputs) {
  const auto found = std::ranges::find_if(outputs, [](const TensorView& output) {
    return output.shape.size() == 2 && output.shape[0] == 1 && output.shape[1] > 0;
  });
  if (found == outputs.end()) throw Error("an embedding head gives [1, N], but no output of this model has that shape");
  return {found->values.begin(), found->values.end()};
}

void make_unit_length(std::vector<float>& vector) {
  double squares = 0;
  for (const double value : vector) squares += value * value;
  if (!std::isfinite(squares)) throw Error("its output is not finite");
  // A vector of zeros has no direction, so all such pictures are given the same one.
  for (float& value : vector) value = squares > 0 ? value / std::sqrt(squares) : 1 / std::sqrt(vector.size());
}

}  // namespace

Embedder::Embedder(const Model& model, int threads, InferenceClient inference, const PictureOptions& options)
    : model_(model, model.manifest.head == Head::kSiglip ? Head::kSiglip : Head::kEmbedding, threads,
             std::move(inference), options) {}

Size Embedder::input_size() const { return model_.square_size(); }

int Embedder::dimensions() {
  constexpr uint32_t kGrey = 0xFF808080;
  return static_cast<int>(embed({&kGrey, 1}, {1, 1}).size());
}

std::vector<float> Embedder::embed(std::span<const uint32_t> pixels, Size size) {
  if (size.shorter() < 1 || pixels.size() != size.area())
    throw Error("{} pixels make no picture of {}x{}", pixels.size(), size.width, size.height);
  return embed(image::frame_of_pixels(pixels, size));
}

std::vector<float> Embedder::embed(const Frame& frame) const {
  std::vector<float> embedding;
  model_.run(frame, input_size(), [&](std::span<const TensorView> outputs, const InputLayout&) {
    embedding = read_embedding(outputs);
    make_unit_length(embedding);
  });
  return embedding;
}

}  // namespace saccade::inference
