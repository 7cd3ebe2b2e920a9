#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "saccade/image/layers.h"
#include "saccade/inference/tensor.h"

namespace saccade::inference {

/// One model, ready to run on some runtime. For one thread at a time.
class Session {
 public:
  virtual ~Session() = default;
  /// Such as "openvino bf16".
  [[nodiscard]] virtual std::string runtime() const = 0;
  /// On all the model's inputs, in its order, which are read where they lie. The outputs are valid until the next run.
  virtual std::vector<TensorView> run(std::span<const TensorInput> inputs) = 0;
  /// For a model with one input: the outputs for each of several, which have one shape. Unless the runtime stacks
  /// them, they run one after another.
  virtual std::vector<std::vector<Tensor>> run_batch(std::span<const Tensor* const> inputs);
  std::vector<TensorView> run_one(const Tensor& input);

 protected:
  static void check_input_count(size_t taken, size_t given);
};

struct RuntimeOptions {
  /// kAuto takes the first CPU runtime that can run the model here, or CUDA if that proves faster.
  enum class Kind { kAuto, kCuda, kNative, kOpenVino, kOnnxRuntime };
  Kind kind = Kind::kAuto;
  bool full_precision = false;  ///< float32 even where fewer bits are faster.
  bool once = false;            ///< It will not be opened again, so its compiled form is not worth keeping.
  bool int8 = true;             ///< For a model that has been calibrated for it.
  bool early_exit = false;      ///< For the built-in detector. It saves a fifth, and costs some counts.
};

/// What to add to a pool's key, since an instance that was opened with other options gives other results.
std::string key_suffix(const RuntimeOptions& options);

/// The model's inputs must have fixed shapes, unless it takes pictures of `any_size`. Throws if the runtime asked for
/// cannot be had.
std::unique_ptr<Session> open_session(const std::string& onnx, const RuntimeOptions& options, int threads,
                                      bool any_size = false);

/// For a model with any inputs, whose shapes may vary from run to run. The native runtime has none such, so asking for
/// it leaves the choice open.
std::unique_ptr<Session> open_general_session(const std::string& onnx, const RuntimeOptions& options, int threads);

// These give nothing when the build, the machine or the model does not suit them.
std::unique_ptr<Session> open_native(const std::string& onnx, const std::optional<image::LayerKernels>& layers,
                                     const std::optional<image::LayerKernels>& byte_layers = {});
std::unique_ptr<Session> open_openvino(const std::string& onnx, const RuntimeOptions& options, int threads,
                                       bool shapes_vary);
std::unique_ptr<Session> open_onnx_runtime(const std::string& onnx, bool cuda, int threads);

bool has_openvino();
/// Whether ONNX Runtime has its CUDA provider, and that a GPU.
bool has_cuda();

}  // namespace saccade::inference
