#pragma once

#include <deque>

#include "saccade/inference/native_plan.h"
#include "saccade/inference/tensor.h"

namespace saccade::inference {

/// Runs a plan's layers at any size. For one thread at a time.
class NativeRunner {
 public:
  NativeRunner(NativePlan plan, const image::LayerKernels& layers);

  /// Of the whole network's picture. The slabs only ever grow, so that a change of size costs next to nothing.
  void resize(Size input);
  /// Where to put the maps that a part of a network begins with, after resize().
  [[nodiscard]] std::span<image::Half* const> given() const { return given_; }
  /// At the picture's size. Throws unless it has the plan's planes, and sides that are multiples of 32.
  void run(const TensorInput& picture);
  /// On the given maps.
  void run() { run_layers({}); }

  /// The slabs of all output maps in turn.
  [[nodiscard]] std::span<const image::Half* const> outputs() const { return outputs_; }
  /// A whole network's output.
  TensorView rows();

  [[nodiscard]] Size size() const { return input_; }
  /// For each pixel of the picture.
  [[nodiscard]] double multiply_adds() const { return multiply_adds_; }
  [[nodiscard]] std::string runtime() const { return std::string("native ") + layers_.precision; }

 private:
  /// Zeroed, and aligned to cache lines.
  class Buffer {
   public:
    explicit Buffer(size_t elements) : lines_(elements / kPerLine + 1) {}
    image::Half* data() { return reinterpret_cast<image::Half*>(lines_.data()); }

   private:
    static constexpr size_t kPerLine = 32;
    struct alignas(64) Line {
      std::array<image::Half, kPerLine> values;
    };
    std::vector<Line> lines_;
  };

  struct PreparedLayer {
    std::vector<const image::Half*> inputs, residuals;
    std::vector<image::Half*> outputs;
    image::Half* weights = nullptr;
    std::vector<float> scales;
    std::optional<image::ByteFilters> bytes;  ///< In the place of those.
  };

  [[nodiscard]] Size size_of(size_t slab) const {
    return {input_.width / plan_.slabs[slab].shrink, input_.height / plan_.slabs[slab].shrink};
  }
  void place_slabs();
  void run_layers(std::span<const float> picture);
  void run_layer(const NativePlan::Layer& layer, const PreparedLayer& prepared, std::span<const float> picture);

  image::LayerKernels layers_;
  NativePlan plan_;
  double multiply_adds_ = 0;
  std::vector<float> rows_;
  Size input_;
  size_t room_ = 0;  ///< The most pixels of input that the slabs can take.
  std::vector<image::Half> stem_scratch_;
  image::Half* strips_ = nullptr;
  std::deque<Buffer> buffers_, slabs_;
  std::vector<image::Half*> places_;  ///< Per slab.
  std::vector<image::Half*> given_;
  std::vector<const image::Half*> outputs_;
  std::vector<PreparedLayer> prepared_layers_;  ///< Per layer.
};

}  // namespace saccade::inference
