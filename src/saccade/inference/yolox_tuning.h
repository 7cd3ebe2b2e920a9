#pragma once

#include <onnx/onnx_pb.h>

#include <span>

// Rewrites of YOLOX's graph that save time and change no result. Each leaves a graph that it does not recognise
// as it is, and says whether it applied.
namespace saccade::inference {

/// YOLOX opens by dealing pixels into four half-size pictures, with strided slices that runtimes do slowly, and
/// convolves those 3x3. One 6x6 convolution with stride 2 is the same thing.
bool fold_focus_layer(onnx::GraphProto& graph);

/// Drops the scores of all classes but `labels`, out of `class_count`.
bool keep_classes(onnx::GraphProto& graph, int class_count, std::span<const int> labels);

}  // namespace saccade::inference
