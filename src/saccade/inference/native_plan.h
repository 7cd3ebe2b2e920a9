#pragma once

#include <optional>
#include <string>
#include <vector>

#include "saccade/image/layers.h"

namespace saccade::inference {

/// A network as a list of the layers in image/layers.h, over numbered slabs. It takes any multiples of 32 pixels.
struct NativePlan {
  struct Slab {
    int shrink = 1;    ///< How many times smaller than the input it is, each way.
    int channels = 0;  ///< Those in use, up to 16.
    size_t layer = 0;  ///< The one that writes it.
  };
  struct Layer {
    enum class Kind { kGiven, kStem, kPointwise, kDepthwise, kMaxPool, kUpsample };
    Kind kind = Kind::kStem;
    std::vector<size_t> inputs, outputs, residuals;
    std::vector<float> weights, biases;  ///< In the kernel's order.
    std::vector<float> steps, zeros;     ///< Of a pointwise layer's inputs as bytes, if the model states them.
    image::Activation activation = image::Activation::kSilu;
    int reach = 1;  ///< A depthwise layer's stride, or a pool's radius.
  };

  int planes = 3;
  bool calibrated = false;  ///< Some layer has steps.
  std::vector<Slab> slabs;
  std::vector<Layer> layers;  ///< A part of a network begins with one whose slabs are given by the caller.
  /// A whole network's output has a row for each pixel of each of these float32 maps in turn.
  std::vector<std::vector<size_t>> output_maps;
};

/// Nothing unless the model is built like saccade-nano or a tuned YOLOX-nano: a 6x6 stem, then only 1x1 and depthwise
/// convolutions with SiLU, sums, joins, pools and doublings.
std::optional<NativePlan> plan_native(const std::string& onnx);

/// At its cut, a network's maps are this many times smaller than its input.
inline constexpr int kCutShrink = 8;

struct StagePlans {
  NativePlan front;    ///< From the picture to the maps at the cut, and lastly the exit's.
  NativePlan encoder;  ///< From those maps to a code.
  NativePlan decoder;  ///< From the rounded code to those maps.
  NativePlan back;     ///< From those maps to the output.
};
/// `additions` is what tools/detector/cut_network.py exports for that detector.
StagePlans plan_stages(std::string_view detector, std::string_view additions);

}  // namespace saccade::inference
