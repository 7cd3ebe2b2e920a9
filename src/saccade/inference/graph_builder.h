#pragma once

#include <onnx/onnx_pb.h>

#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "saccade/inference/tensor.h"

namespace saccade::inference {

void set_floats(onnx::TensorProto& tensor, const Shape& shape, std::span<const float> values);
void set_integers(onnx::TensorProto& tensor, const Shape& shape, std::span<const int64_t> values);
std::vector<float> floats_of(const onnx::TensorProto& tensor);
std::vector<int64_t> integers_of(const onnx::TensorProto& tensor);

/// Declares a float tensor. A dimension of 0 is left open.
void declare(onnx::ValueInfoProto& value, const std::string& name, const Shape& shape);

using Attributes = std::map<std::string, std::variant<int64_t, float, std::vector<int64_t>>>;
void set_attributes(onnx::NodeProto& node, const Attributes& attributes);

/// Writes an ONNX model node by node. Values are known by the names that its functions return.
class GraphBuilder {
 public:
  using Value = std::string;

  GraphBuilder();
  Value input(const std::string& name, const Shape& shape);
  Value integer_input(const std::string& name, const Shape& shape);
  Value bytes(const Shape& shape, std::span<const int8_t> values);
  Value floats(const Shape& shape, std::span<const float> values);
  Value scalar(float value) { return floats({}, {&value, 1}); }
  Value integers(const std::vector<int64_t>& values);
  Value integer(int64_t value);
  Value node(const std::string& type, const std::vector<Value>& inputs, const Attributes& attributes = {});
  /// Makes the latest node's result an output, under this name.
  void output(const std::string& name, const Shape& shape);
  [[nodiscard]] std::string serialize() const { return model_.SerializeAsString(); }

 private:
  onnx::TensorProto& add_constant();

  onnx::ModelProto model_;
  int names_ = 0;
};

}  // namespace saccade::inference
