#include "saccade/inference/graph_builder.h"

#include <cstring>

namespace saccade::inference {
namespace {

template <class Element>
void set_values(onnx::TensorProto& tensor, int type, const Shape& shape, std::span<const Element> values) {
  const std::string name = tensor.name();
  tensor.Clear();
  tensor.set_name(name);
  tensor.set_data_type(type);
  tensor.mutable_dims()->Assign(shape.begin(), shape.end());
  tensor.set_raw_data(values.data(), values.size_bytes());
}

template <class Element, class Listed>
std::vector<Element> values_of(const onnx::TensorProto& tensor, int type, const Listed& listed) {
  if (tensor.data_type() != type) return {};
  if (tensor.raw_data().size() < sizeof(Element)) return {listed.begin(), listed.end()};
  std::vector<Element> values(tensor.raw_data().size() / sizeof(Element));
  std::memcpy(values.data(), tensor.raw_data().data(), values.size() * sizeof(Element));
  return values;
}

}  // namespace

void set_floats(onnx::TensorProto& tensor, const Shape& shape, std::span<const float> values) {
  set_values(tensor, onnx::TensorProto::FLOAT, shape, values);
}

void set_integers(onnx::TensorProto& tensor, const Shape& shape, std::span<const int64_t> values) {
  set_values(tensor, onnx::TensorProto::INT64, shape, values);
}

std::vector<float> floats_of(const onnx::TensorProto& tensor) {
  return values_of<float>(tensor, onnx::TensorProto::FLOAT, tensor.float_data());
}

std::vector<int64_t> integers_of(const onnx::TensorProto& tensor) {
  return values_of<int64_t>(tensor, onnx::TensorProto::INT64, tensor.int64_data());
}

void declare(onnx::ValueInfoProto& value, const std::string& name, const Shape& shape) {
  value.set_name(name);
  onnx::TypeProto::Tensor& type = *value.mutable_type()->mutable_tensor_type();
  type.set_elem_type(onnx::TensorProto::FLOAT);
  type.mutable_shape()->clear_dim();
  for (const int64_t length : shape) {
    onnx::TensorShapeProto::Dimension& dimension = *type.mutable_shape()->add_dim();
    if (length > 0) dimension.set_dim_value(length);
  }
}

void set_attributes(onnx::NodeProto& node, const Attributes& attributes) {
  node.clear_attribute();
  for (const auto& [name, value] : attributes) {
    onnx::AttributeProto& attribute = *node.add_attribute();
    attribute.set_name(name);
    if (const auto* list = std::get_if<std::vector<int64_t>>(&value)) {
      attribute.set_type(onnx::AttributeProto::INTS);
      attribute.mutable_ints()->Assign(list->begin(), list->end());
    } else if (const auto* number = std::get_if<float>(&value)) {
      attribute.set_type(onnx::AttributeProto::FLOAT);
      attribute.set_f(*number);
    } else {
      attribute.set_type(onnx::AttributeProto::INT);
      attribute.set_i(std::get<int64_t>(value));
    }
  }
}

GraphBuilder::GraphBuilder() {
  model_.set_ir_version(8);
  model_.add_opset_import()->set_version(17);
  model_.set_producer_name("saccade");
  model_.mutable_graph()->set_name("model");
}

GraphBuilder::Value GraphBuilder::input(const std::string& name, const Shape& shape) {
  declare(*model_.mutable_graph()->add_input(), name, shape);
  return name;
}

GraphBuilder::Value GraphBuilder::integer_input(const std::string& name, const Shape& shape) {
  onnx::ValueInfoProto& value = *model_.mutable_graph()->add_input();
  declare(value, name, shape);
  value.mutable_type()->mutable_tensor_type()->set_elem_type(onnx::TensorProto::INT64);
  return name;
}

onnx::TensorProto& GraphBuilder::add_constant() {
  onnx::TensorProto& tensor = *model_.mutable_graph()->add_initializer();
  tensor.set_name("constant" + std::to_string(names_++));
  return tensor;
}

GraphBuilder::Value GraphBuilder::bytes(const Shape& shape, std::span<const int8_t> values) {
  onnx::TensorProto& tensor = add_constant();
  set_values(tensor, onnx::TensorProto::INT8, shape, values);
  return tensor.name();
}

GraphBuilder::Value GraphBuilder::floats(const Shape& shape, std::span<const float> values) {
  onnx::TensorProto& tensor = add_constant();
  set_floats(tensor, shape, values);
  return tensor.name();
}

GraphBuilder::Value GraphBuilder::integers(const std::vector<int64_t>& values) {
  onnx::TensorProto& tensor = add_constant();
  set_integers(tensor, {std::ssize(values)}, values);
  return tensor.name();
}

GraphBuilder::Value GraphBuilder::integer(int64_t value) {
  onnx::TensorProto& tensor = add_constant();
  set_integers(tensor, {}, {&value, 1});
  return tensor.name();
}

GraphBuilder::Value GraphBuilder::node(const std::string& type, const std::vector<Value>& inputs,
                                       const Attributes& attributes) {
  onnx::NodeProto& added = *model_.mutable_graph()->add_node();
  added.set_op_type(type);
  for (const Value& value : inputs) added.add_input(value);
  added.add_output(type + std::to_string(names_++));
  set_attributes(added, attributes);
  return added.output(0);
}

void GraphBuilder::output(const std::string& name, const Shape& shape) {
  model_.mutable_graph()->mutable_node()->rbegin()->set_output(0, name);
  declare(*model_.mutable_graph()->add_output(), name, shape);
}

}  // namespace saccade::inference
