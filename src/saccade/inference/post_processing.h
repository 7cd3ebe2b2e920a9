#pragma once

#include <onnx/onnx_pb.h>

#include <optional>

namespace saccade::inference {

/// The makers of RT-DETR and D-FINE export them with a second input, the picture's size, and with labels, boxes and
/// scores as three outputs. This gives such a graph the one input and output that Ultralytics' RT-DETR has.
/// Returns its number of classes, or 0 if that does not show; and nothing for a graph of another kind.
std::optional<int64_t> merge_post_processing(onnx::GraphProto& graph);

}  // namespace saccade::inference
