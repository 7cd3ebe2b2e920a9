#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "saccade/inference/tensor.h"

namespace saccade::inference {

/// The float32 tensors of a .safetensors file, whose bytes must outlive this object.
class Safetensors {
 public:
  explicit Safetensors(std::string_view bytes);

  struct Tensor {
    Shape shape;
    std::vector<float> values;
  };
  [[nodiscard]] Tensor get(const std::string& name) const;
  [[nodiscard]] bool has(const std::string& name) const { return entries_.contains(name); }

 private:
  std::map<std::string, std::pair<Shape, std::string_view>> entries_;
};

}  // namespace saccade::inference
