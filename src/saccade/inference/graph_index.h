#pragma once

#include <onnx/onnx_pb.h>

#include <map>
#include <string>
#include <string_view>

#include "saccade/inference/tensor.h"

namespace saccade::inference {

/// Looks up a graph's values by name. Null goes in and comes out, so that look-ups can be chained.
class GraphIndex {
 public:
  explicit GraphIndex(onnx::GraphProto& graph);

  /// The node that makes an input of `user`, if it is of this type.
  onnx::NodeProto* feeding(const onnx::NodeProto* user, int input, std::string_view type);
  onnx::TensorProto* constant(const onnx::NodeProto* user, int input);
  onnx::TensorProto* constant(const std::string& name) { return constants_[name]; }
  /// Empty unless the input is a constant of that type.
  std::vector<int64_t> integers(const onnx::NodeProto* user, int input);
  std::vector<float> floats(const onnx::NodeProto* user, int input);
  int uses(const std::string& value) { return uses_[value]; }

 private:
  std::map<std::string, onnx::TensorProto*> constants_;
  std::map<std::string, onnx::NodeProto*> producers_;
  std::map<std::string, int> uses_;
};

inline Shape shape_of(const onnx::TensorProto& tensor) { return {tensor.dims().begin(), tensor.dims().end()}; }

/// An attribute that is an integer or a list of them.
Shape attribute(const onnx::NodeProto& node, std::string_view name, const Shape& otherwise = {});

}  // namespace saccade::inference
