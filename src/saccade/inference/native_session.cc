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
  NativeSession(NativePlan plan, const image::LayerKernels& layers)
      : layers_(layers), plan_(std::move(plan)), stem_scratch_(image::stem_scratch_size(plan_.input)) {
    place_slabs();
    size_t widest = 0;
    for (NativePlan::Layer& layer : plan_.layers) {
      PreparedLayer& prepared = prepared_layers_.emplace_back();
      for (const size_t slab : layer.inputs) prepared.inputs.push_back(places_[slab]);
      for (const size_t slab : layer.residuals) prepared.residuals.push_back(places_[slab]);
      for (const size_t slab : layer.outputs) prepared.outputs.push_back(places_[slab]);
      if (layer.kind != Kind::kStem && layer.kind != Kind::kPointwise) continue;
      prepared.weights = buffers_.emplace_back(layer.weights.size()).data();
      prepared.scales.resize(layer.biases.size());
      layers_.pack(std::exchange(layer.weights, {}), prepared.weights, prepared.scales);
      widest = std::max(widest, layer.inputs.size());
    }
    strips_ = buffers_.emplace_back(widest * image::kStripPixels * kSlabChannels).data();
    for (const size_t slab : plan_.output_maps.front()) columns_ += plan_.slabs[slab].channels;
    for (const auto& map : plan_.output_maps)
      output_.resize(output_.size() + plan_.slabs[map.front()].size.area() * columns_);
  }

  [[nodiscard]] std::string runtime() const override { return std::string("native ") + layers_.precision; }

  std::vector<TensorView> run(std::span<const TensorInput> inputs) override {
    check_input_count(1, inputs.size());
    const auto picture = std::get<std::span<const float>>(inputs.front().values);
    if (picture.size() != plan_.planes * plan_.input.area()) throw std::invalid_argument("its input has another size");
    for (size_t i = 0; i < prepared_layers_.size(); ++i) run_layer(plan_.layers[i], prepared_layers_[i], picture);
    float* next = output_.data();
    for (const auto& map : plan_.output_maps) {
      for (size_t pixel = 0; pixel < plan_.slabs[map.front()].size.area(); ++pixel) {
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
  };

  // A slab takes the memory that was freed last, which is the likeliest to be in the cache.
  void place_slabs() {
    std::vector<size_t> readers(plan_.slabs.size());
    for (const NativePlan::Layer& layer : plan_.layers) {
      for (const auto* slabs : {&layer.inputs, &layer.residuals}) {
        for (const size_t slab : *slabs) ++readers[slab];
      }
    }
    places_.resize(plan_.slabs.size());
    std::map<Size, std::vector<Half*>> spare;
    for (const NativePlan::Layer& layer : plan_.layers) {
      const size_t width = layer.activation == image::Activation::kSilu ? 1 : 2;
      for (const size_t slab : layer.outputs) {
        const Size size = plan_.slabs[slab].size;
        if (width == 2 || spare[size].empty()) {
          spare[size].push_back(
              buffers_.emplace_back((size.area() + image::kSlabSlack) * kSlabChannels * width).data());
        }
        places_[slab] = spare[size].back();
        spare[size].pop_back();
      }
      for (const auto* slabs : {&layer.inputs, &layer.residuals}) {
        for (const size_t slab : *slabs) {
          if (--readers[slab] == 0) spare[plan_.slabs[slab].size].push_back(places_[slab]);
        }
      }
    }
  }

  void run_layer(const NativePlan::Layer& layer, const PreparedLayer& prepared, std::span<const float> picture) {
    const image::Filters filters{prepared.weights, prepared.scales.data(), layer.biases.data()};
    if (layer.kind == Kind::kStem)
      return layers_.stem(
          {picture.data(), plan_.planes, plan_.input, stem_scratch_.data(), filters, prepared.outputs[0]});
    const Size size = plan_.slabs[layer.inputs.front()].size;
    if (layer.kind == Kind::kPointwise) {
      return layers_.pointwise(
          {prepared.inputs, prepared.outputs, prepared.residuals, filters, layer.activation, size.area(), strips_});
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
  Buffer stem_scratch_;
  Half* strips_ = nullptr;
  std::deque<Buffer> buffers_;
  std::vector<Half*> places_;                   ///< Per slab.
  std::vector<PreparedLayer> prepared_layers_;  ///< Per layer.
};

}  // namespace

std::unique_ptr<Session> open_native(const std::string& onnx, const image::LayerKernels& layers) {
  constexpr size_t kLargestModel = size_t{16} << 20U;  // larger ones gain more from OpenVINO's threads
  std::optional<NativePlan> plan = onnx.size() < kLargestModel ? plan_native(onnx) : std::nullopt;
  return plan ? std::make_unique<NativeSession>(std::move(*plan), layers) : nullptr;
}

}  // namespace saccade::inference
