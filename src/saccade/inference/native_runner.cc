#include "saccade/inference/native_runner.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <stdexcept>
#include <utility>

namespace saccade::inference {

using image::Half;
using image::kSlabChannels;
using Kind = NativePlan::Layer::Kind;

NativeRunner::NativeRunner(NativePlan plan, const image::LayerKernels& layers)
    : layers_(layers), plan_(std::move(plan)) {
  size_t widest = 0;
  for (NativePlan::Layer& layer : plan_.layers) {
    PreparedLayer& prepared = prepared_layers_.emplace_back();
    multiply_adds_ += layer.weights.size() / std::pow(plan_.slabs[layer.outputs.front()].shrink, 2);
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
}

void NativeRunner::run(const TensorInput& picture) {
  const auto values = std::get<std::span<const float>>(picture.values);
  const Shape& shape = picture.shape;
  const Size size = shape.size() == 4 ? Size{static_cast<int>(shape[3]), static_cast<int>(shape[2])} : Size();
  if (size.shorter() <= 0 || size.width % 32 + size.height % 32 > 0 || values.size() != plan_.planes * size.area())
    throw std::invalid_argument("its input has another shape");
  if (size != input_) stem_scratch_.assign(image::stem_scratch_size(size), 0);
  resize(size);
  run_layers(values);
}

void NativeRunner::run_layers(std::span<const float> picture) {
  for (size_t i = 0; i < prepared_layers_.size(); ++i) run_layer(plan_.layers[i], prepared_layers_[i], picture);
}

TensorView NativeRunner::rows() {
  int64_t rows = 0, columns = 0;
  for (const size_t slab : plan_.output_maps.front()) columns += plan_.slabs[slab].channels;
  for (const auto& map : plan_.output_maps) rows += static_cast<int64_t>(size_of(map.front()).area());
  rows_.resize(rows * columns);
  float* next = rows_.data();
  for (const auto& map : plan_.output_maps) {
    for (size_t pixel = 0; pixel < size_of(map.front()).area(); ++pixel) {
      for (const size_t slab : map) {
        std::memcpy(next, places_[slab] + 2 * pixel * kSlabChannels, plan_.slabs[slab].channels * sizeof(float));
        next += plan_.slabs[slab].channels;
      }
    }
  }
  return {{1, rows, columns}, rows_};
}

void NativeRunner::resize(Size input) {
  input_ = input;
  if (input.area() <= room_) return;
  room_ = input.area();
  place_slabs();
  given_.clear();
  outputs_.clear();
  const auto places_of = [&](const std::vector<size_t>& slabs, auto& places) {
    places.clear();
    for (const size_t slab : slabs) places.push_back(places_[slab]);
  };
  for (size_t i = 0; i < plan_.layers.size(); ++i) {
    places_of(plan_.layers[i].inputs, prepared_layers_[i].inputs);
    places_of(plan_.layers[i].residuals, prepared_layers_[i].residuals);
    places_of(plan_.layers[i].outputs, prepared_layers_[i].outputs);
    if (plan_.layers[i].kind == Kind::kGiven)
      std::ranges::copy(prepared_layers_[i].outputs, std::back_inserter(given_));
  }
  for (const auto& map : plan_.output_maps) {
    for (const size_t slab : map) outputs_.push_back(places_[slab]);
  }
}

// A slab takes the memory that was freed last, which is the likeliest to be in the cache.
void NativeRunner::place_slabs() {
  std::vector<size_t> readers(plan_.slabs.size());
  for (const NativePlan::Layer& layer : plan_.layers) {
    for (const auto* slabs : {&layer.inputs, &layer.residuals}) {
      for (const size_t slab : *slabs) ++readers[slab];
    }
  }
  for (const auto& map : plan_.output_maps) {
    for (const size_t slab : map) ++readers[slab];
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

void NativeRunner::run_layer(const NativePlan::Layer& layer, const PreparedLayer& prepared,
                             std::span<const float> picture) {
  if (layer.kind == Kind::kGiven) return;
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

}  // namespace saccade::inference
