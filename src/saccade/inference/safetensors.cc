#include "saccade/inference/safetensors.h"

#include <cstring>
#include <nlohmann/json.hpp>

#include "saccade/base/error.h"

namespace saccade::inference {

// The file is the length of a JSON index, the index, then the data that its offsets point into.
Safetensors::Safetensors(std::string_view bytes) {
  uint64_t index_length = 0;
  if (bytes.size() >= sizeof index_length) std::memcpy(&index_length, bytes.data(), sizeof index_length);
  if (index_length == 0 || index_length > bytes.size() - sizeof index_length) throw Error("not a safetensors file");
  const std::string_view data = bytes.substr(sizeof index_length + index_length);
  try {
    const auto index = nlohmann::json::parse(bytes.substr(sizeof index_length, index_length));
    for (const auto& [name, entry] : index.items()) {
      if (name == "__metadata__" || entry.at("dtype") != "F32") continue;
      const auto shape = entry.at("shape").get<Shape>();
      const auto [begin, end] = entry.at("data_offsets").get<std::pair<size_t, size_t>>();
      double needed = sizeof(float);
      for (const int64_t length : shape) needed *= static_cast<double>(std::max<int64_t>(length, 0));
      if (begin >= end || end > data.size() || needed != static_cast<double>(end - begin)) {
        throw Error("safetensors: {} does not fit its place in the file", name);
      }
      entries_[name] = {shape, data.substr(begin, end - begin)};
    }
  } catch (const nlohmann::json::exception& error) {
    throw Error("safetensors: damaged index: {}", error.what());
  }
}

Safetensors::Tensor Safetensors::get(const std::string& name) const {
  const auto found = entries_.find(name);
  if (found == entries_.end()) throw Error("safetensors: no float tensor is named {}", name);
  const auto& [shape, bytes] = found->second;
  Tensor tensor{shape, std::vector<float>(bytes.size() / sizeof(float))};
  std::memcpy(tensor.values.data(), bytes.data(), bytes.size());
  return tensor;
}

}  // namespace saccade::inference
