#include "saccade/inference/piece_runner.h"

#include <algorithm>
#include <bit>

#include "saccade/base/error.h"

namespace saccade::inference {

void round_to_bf16(std::span<float> values) {
  for (float& value : values) {
    const auto bits = std::bit_cast<uint32_t>(value);
    value = std::bit_cast<float>((bits + 0x7FFFU + (bits >> 16U & 1U)) & 0xFFFF0000U);
  }
}

void PieceRunner::run(Tensors& tensors) {
  if (piece_.outputs.empty()) return;
  std::vector<TensorInput> inputs;
  std::vector<Shape> shapes;
  std::string key;
  for (const std::string& name : piece_.inputs) {
    const auto found = tensors.find(name);
    if (found == tensors.end()) throw Error("the tensor {} is missing", name);
    inputs.push_back({shapes.emplace_back(found->second.shape), std::span<const float>(found->second.values)});
    for (const int64_t length : shapes.back()) key += std::format("{} ", length);
    key += ';';
  }
  const auto open = [&] { return ModelPool::Instance{open_session(with_shapes(piece_, shapes), runtime_, 1)}; };
  sessions_->use(key, open, [&](ModelPool::Instance& instance) {
    Session& session = *instance.session;
    const std::vector<TensorView> outputs = session.run(inputs);
    if (outputs.size() != piece_.outputs.size()) throw Error("the model's outputs must all be float32");
    for (size_t index = 0; const auto& [shape, values] : outputs)
      tensors[piece_.outputs[index++]] = {shape, {values.begin(), values.end()}};
    if (!session.runtime().ends_with("bf16")) return;
    for (const std::string& name : std::span(piece_.outputs).subspan(piece_.results))
      round_to_bf16(tensors.at(name).values);
  });
}

}  // namespace saccade::inference
