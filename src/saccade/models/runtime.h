#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "saccade/models/tensor.h"

namespace saccade::models {

/// One model at one size, ready to run. For one thread at a time.
class Session {
 public:
  virtual ~Session() = default;
  /// The runtime's own input buffer, to be filled in place. It keeps its contents between runs.
  virtual std::span<float> input() = 0;
  /// The outputs are valid until the next run.
  virtual std::vector<TensorView> run() = 0;
};

class Runtime {
 public:
  virtual ~Runtime() = default;
  /// Such as "openvino bf16".
  [[nodiscard]] virtual std::string name() const = 0;
  /// The model's one input must have a fixed shape.
  virtual std::unique_ptr<Session> load(const std::string& onnx, int threads) = 0;
};

struct RuntimeOptions {
  enum class Kind { kAuto, kOpenVino, kOnnxRuntime, kCuda };
  Kind kind = Kind::kAuto;
  bool full_precision = false;  ///< float32 even where the CPU has bf16.
};

/// Throws if the kind asked for is not in this build. kAuto prefers CUDA, then OpenVINO.
std::unique_ptr<Runtime> make_runtime(const RuntimeOptions& options);

/// These give nothing when the build or the machine lacks what they need.
std::unique_ptr<Runtime> make_openvino(bool full_precision);
std::unique_ptr<Runtime> make_onnx_runtime(bool cuda);

}  // namespace saccade::models
