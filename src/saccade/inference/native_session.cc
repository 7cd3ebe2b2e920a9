#include <algorithm>
#include <array>
#include <cstring>
#include <deque>
#include <map>
#include <utility>

#include "saccade/inference/native_plan.h"
#include "saccade/inference/runtime.h"

namespace saccade::inference {
namespace {

using image::Half;
using image::kSlabChannels;
using Kind = NativePlan::Layer::Kind;

/// Zeroed, and aligned to cache lines.
class Buffer {
 public:
  explicit Buffer(size_t elements) : lines_(elements / kPerLine + 1) {}
  Half* data() { return reinterpret_cast<Half*>(lines_.data()); }

 private:
  static constexpr size_t kPerLine = 32;
  struct alignas(64) Line {
    std::array<Half, kPerLine> values;
  };
  std::vector<Line> lines_;
};

class NativeSession final : public Session {
 public:
  NativeSession(NativePlan plan, const image::LayerKernels& layers) : layers_(layers), plan_(std::move(plan)) {
    size_t widest = 0;
    for (NativePlan::Layer& layer : plan_.layers) {
      PreparedLayer& prepared = prepared_layers_.emplace_back();
      if (layer.kind != Kind::kStem && layer.kind != Kind::kPointwise) continue;
      const std::vector<float> weights = std::exchange(layer.weights, {});
      // With one slab of inputs, bytes save no time.
      const bool in_bytes = layer.steps.size() > kSlabChannels && layer.activation == image::Activation::kSilu;
      if (in_bytes && layers_.byte_pointwise != nullptr) {
        prepared.bytes.emplace(weights, layer.biases, layer.steps, layer.zeros);
      } else {
        prepared.weights = buffers_.emplace_back(weights.size()).data();
        prepared.scales.resize(layer.biases.size());
        layers_.pack(weights, prepared.weights, prepared.scales);
      }
      widest = std::max(widest, layer.inputs.size());
    }
    strips_ = buffers_.emplace_back(widest * image::kStripPixels * kSlabChannels).data();
    for (const size_t slab : plan_.output_maps.front()) columns_ += plan_.slabs[slab].channels;
  }

  [[nodiscard]] std::string runtime() const override { return std::string("native ") + layers_.precision; }

  std::vector<TensorView> run(std::span<const TensorInput> inputs) override {
    check_input_count(1, inputs.size());
    const auto picture = std::get<std::span<const float>>(inputs.front().values);
    const Shape& shape = inputs.front().shape;
    const Size size = shape.size() == 4 ? Size{static_cast<int>(shape[3]), static_cast<int>(shape[2])} : Size();
    if (size.shorter() <= 0 || size.width % 32 + size.height % 32 > 0 || picture.size() != plan_.planes * size.area())
      throw std::invalid_argument("its input has another shape");
    if (size != input_) resize(size);
    for (size_t i = 0; i < prepared_layers_.size(); ++i) run_layer(plan_.layers[i], prepared_layers_[i], picture);
    float* next = output_.data();
    for (const auto& map : plan_.output_maps) {
      for (size_t pixel = 0; pixel < size_of(map.front()).area(); ++pixel) {
        for (const size_t slab : map) {
          std::memcpy(next, places_[slab] + 2 * pixel * kSlabChannels, plan_.slabs[slab].channels * sizeof(float));
          next += plan_.slabs[slab].channels;
        }
      }
    }
    return {{{1, std::ssize(output_) / columns_, columns_}, output_}};
  }

 private:
  struct PreparedLayer {
    std::vector<const Half*> inputs, residuals;
    std::vector<Half*> outputs;
    Half* weights = nullptr;
    std::vector<float> scales;
    std::optional<image::ByteFilters> bytes;  ///< In the place of those.
  };

  [[nodiscard]] Size size_of(size_t slab) const {
    return {input_.width / plan_.slabs[slab].shrink, input_.height / plan_.slabs[slab].shrink};
  }

  /// The slabs only ever grow, so that a change of size costs next to nothing.
  void resize(Size input) {
    input_ = input;
    stem_scratch_.assign(image::stem_scratch_size(input), 0);
    size_t rows = 0;
    for (const auto& map : plan_.output_maps) rows += size_of(map.front()).area();
    output_.resize(rows * columns_);
    if (input.area() <= room_) return;
    room_ = input.area();
    place_slabs();
    const auto places_of = [&](const std::vector<size_t>& slabs, auto& places) {
      places.clear();
      for (const size_t slab : slabs) places.push_back(places_[slab]);
    };
    for (size_t i = 0; i < plan_.layers.size(); ++i) {
      places_of(plan_.layers[i].inputs, prepared_layers_[i].inputs);
      places_of(plan_.layers[i].residuals, prepared_layers_[i].residuals);
      places_of(plan_.layers[i].outputs, prepared_layers_[i].outputs);
    }
  }

  // A slab takes the memory that was freed last, which is the likeliest to be in the cache.
  void place_slabs() {
    std::vector<size_t> readers(plan_.slabs.size());
    for (const NativePlan::Layer& layer : plan_.layers) {
      for (const auto* slabs : {&layer.inputs, &layer.residuals}) {
        for (const size_t slab : *slabs) ++readers[slab];
      }
    }
    slabs_.clear();
    places_.resize(plan_.slabs.size());
    std::map<Size, std::vector<Half*>> spare;
    for (const NativePlan::Layer& layer : plan_.layers) {
      const size_t width = layer.activation == image::Activation::kSilu ? 1 : 2;
      for (const size_t slab : layer.outputs) {
        const Size size = size_of(slab);
        if (width == 2 || spare[size].empty()) {
          spare[size].push_back(slabs_.emplace_back((size.area() + image::kSlabSlack) * kSlabChannels * width).data());
        }
        places_[slab] = spare[size].back();
        spare[size].pop_back();
      }
      for (const auto* slabs : {&layer.inputs, &layer.residuals}) {
        for (const size_t slab : *slabs) {
          if (--readers[slab] == 0) spare[size_of(slab)].push_back(places_[slab]);
        }
      }
    }
  }

  void run_layer(const NativePlan::Layer& layer, const PreparedLayer& prepared, std::span<const float> picture) {
    const image::Filters filters{prepared.weights, prepared.scales.data(), layer.biases.data()};
    if (layer.kind == Kind::kStem)
      return layers_.stem({picture.data(), plan_.planes, input_, stem_scratch_.data(), filters, prepared.outputs[0]});
    const Size size = size_of(layer.inputs.front());
    if (layer.kind == Kind::kPointwise) {
      const image::Pointwise pointwise{prepared.inputs, prepared.outputs, prepared.residuals, filters, layer.activation,
                                       size.area(),     strips_};
      return prepared.bytes ? layers_.byte_pointwise(pointwise, *prepared.bytes) : layers_.pointwise(pointwise);
    }
    for (size_t i = 0; i < prepared.inputs.size(); ++i) {
      if (layer.kind == Kind::kMaxPool) layers_.max_pool(prepared.inputs[i], size, layer.reach, prepared.outputs[i]);
      if (layer.kind == Kind::kUpsample) image::upsample(prepared.inputs[i], size, prepared.outputs[i]);
      if (layer.kind == Kind::kDepthwise) {
        layers_.depthwise(prepared.inputs[i], size, layer.reach, &layer.weights[i * 9 * kSlabChannels],
                          &layer.biases[i * kSlabChannels], prepared.outputs[i]);
      }
    }
  }

  image::LayerKernels layers_;
  NativePlan plan_;
  std::vector<float> output_;
  int64_t columns_ = 0;
  Size input_;
  size_t room_ = 0;  ///< The most pixels of input that the slabs can take.
  std::vector<Half> stem_scratch_;
  Half* strips_ = nullptr;
  std::deque<Buffer> buffers_, slabs_;
  std::vector<Half*> places_;                   ///< Per slab.
  std::vector<PreparedLayer> prepared_layers_;  ///< Per layer.
};

}  // namespace

std::unique_ptr<Session> open_native(const std::string& onnx, const std::optional<image::LayerKernels>& layers,
                                     const std::optional<image::LayerKernels>& byte_layers) {
  constexpr size_t kLargestModel = size_t{16} << 20U;  // larger ones gain more from OpenVINO's threads
  std::optional<NativePlan> plan =
      (layers || byte_layers) && onnx.size() < kLargestModel ? plan_native(onnx) : std::nullopt;
  if (!plan) return nullptr;
  const std::optional<image::LayerKernels>& chosen = plan->calibrated && byte_layers ? byte_layers : layers;
  return chosen ? std::make_unique<NativeSession>(std::move(*plan), *chosen) : nullptr;
}

}  // namespace saccade::inference
