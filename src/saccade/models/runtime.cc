#include "saccade/models/runtime.h"

#include "saccade/base/error.h"

namespace saccade::models {

std::unique_ptr<Runtime> make_runtime(const RuntimeOptions& options) {
  using enum RuntimeOptions::Kind;
  const auto allows = [&](RuntimeOptions::Kind kind) { return options.kind == kind || options.kind == kAuto; };
  std::unique_ptr<Runtime> runtime;
  if (allows(kCuda)) runtime = make_onnx_runtime(true);
  if (!runtime && allows(kOpenVino)) runtime = make_openvino(options.full_precision);
  if (!runtime && allows(kOnnxRuntime)) runtime = make_onnx_runtime(false);
  if (runtime) return runtime;
  if (options.kind == kCuda) throw Error("CUDA needs an NVIDIA GPU and a build against a CUDA build of ONNX Runtime");
  throw Error("this build has no OpenVINO; use the runtime 'onnxruntime'");
}

}  // namespace saccade::models
