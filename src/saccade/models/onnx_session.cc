#include <onnxruntime_cxx_api.h>

#include <algorithm>

#include "saccade/models/runtime.h"

namespace saccade::models {
namespace {

Ort::Env& shared_environment() {
  static Ort::Env environment(ORT_LOGGING_LEVEL_FATAL, "saccade");  // errors reach us as exceptions
  return environment;
}

Ort::SessionOptions session_options(bool cuda, int threads) {
  shared_environment();
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(threads);
  options.AddConfigEntry("session.intra_op.allow_spinning", "0");  // idle threads would burn CPU between frames
  if (cuda) options.AppendExecutionProvider_CUDA({});
  return options;
}

class OnnxSession final : public Session {
 public:
  OnnxSession(const std::string& onnx, bool cuda, int threads)
      : cuda_(cuda),
        session_(shared_environment(), onnx.data(), onnx.size(), session_options(cuda, threads)),
        input_name_(session_.GetInputNames().front()),
        output_names_(session_.GetOutputNames()) {
    const Shape shape = session_.GetInputTypeInfo(0).GetTensorTypeAndShapeInfo().GetShape();
    input_ = Ort::Value::CreateTensor<float>(Ort::AllocatorWithDefaultOptions(), shape.data(), shape.size());
  }

  [[nodiscard]] std::string runtime() const override { return cuda_ ? "onnxruntime cuda" : "onnxruntime f32"; }

  std::span<float> input() override {
    return {input_.GetTensorMutableData<float>(), input_.GetTensorTypeAndShapeInfo().GetElementCount()};
  }

  std::vector<TensorView> run() override {
    const char* input_name = input_name_.c_str();
    std::vector<const char*> names(output_names_.size());
    std::ranges::transform(output_names_, names.begin(), &std::string::c_str);
    outputs_ = session_.Run(Ort::RunOptions(), &input_name, &input_, 1, names.data(), names.size());
    std::vector<TensorView> views;
    for (const Ort::Value& output : outputs_) {
      const auto info = output.GetTensorTypeAndShapeInfo();
      if (info.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT) continue;
      views.push_back({info.GetShape(), {output.GetTensorData<float>(), info.GetElementCount()}});
    }
    return views;
  }

 private:
  bool cuda_;
  Ort::Session session_;
  std::string input_name_;
  std::vector<std::string> output_names_;
  Ort::Value input_{nullptr};
  std::vector<Ort::Value> outputs_;
};

bool cuda_works() {
  if (std::ranges::count(Ort::GetAvailableProviders(), "CUDAExecutionProvider") == 0) return false;
  try {
    session_options(true, 1);  // loads the provider and, through it, the driver
    int device = 0;
    Ort::ThrowOnError(Ort::GetApi().GetCurrentGpuDeviceId(&device));
    return true;
  } catch (const Ort::Exception&) {
    return false;
  }
}

}  // namespace

std::unique_ptr<Session> open_onnx_runtime(const std::string& onnx, bool cuda, int threads) {
  return cuda && !cuda_works() ? nullptr : std::make_unique<OnnxSession>(onnx, cuda, threads);
}

}  // namespace saccade::models
