#include <onnxruntime_cxx_api.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "saccade/inference/runtime.h"
#include "saccade/inference/stacking.h"

namespace saccade::inference {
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
  if (!cuda) return options;
  OrtCUDAProviderOptions gpu;
  gpu.cudnn_conv_algo_search = OrtCudnnConvAlgoSearchHeuristic;  // a search would stall every new shape for seconds
  options.AppendExecutionProvider_CUDA(gpu);
  return options;
}

bool agree(const std::vector<Tensor>& some, const std::vector<Tensor>& others) {
  constexpr float kRounding = 0.02F;  // a GPU may multiply a batch in fewer bits
  const auto close = [](float a, float b) { return std::abs(a - b) <= kRounding * (1 + std::abs(b)); };
  return std::ranges::equal(some, others, [&](const Tensor& one, const Tensor& other) {
    return one.shape == other.shape && std::ranges::equal(one.values, other.values, close);
  });
}

class OnnxSession final : public Session {
 public:
  OnnxSession(const std::string& onnx, bool cuda, int threads)
      : cuda_(cuda),
        threads_(threads),
        untried_model_(onnx.size() < kLargestStackedModel ? onnx : ""),
        session_(shared_environment(), onnx.data(), onnx.size(), session_options(cuda, threads)),
        input_names_(session_.GetInputNames()),
        output_names_(session_.GetOutputNames()) {}

  [[nodiscard]] std::string runtime() const override { return cuda_ ? "onnxruntime cuda" : "onnxruntime f32"; }

  std::vector<TensorView> run(std::span<const TensorInput> inputs) override {
    const Ort::MemoryInfo memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeCPU);
    std::vector<Ort::Value> tensors;
    for (const TensorInput& input : inputs) {
      const auto wrap = [&]<class Element>(std::span<const Element> values) {
        return Ort::Value::CreateTensor(memory, const_cast<Element*>(values.data()), values.size(), input.shape.data(),
                                        input.shape.size());
      };
      tensors.push_back(std::visit(wrap, input.values));
    }
    return infer(tensors);
  }

  std::vector<std::vector<Tensor>> run_batch(std::span<const Tensor* const> inputs) override {
    if (inputs.size() > 1 && !untried_model_.empty()) stacking_ = try_stacking(inputs);
    if (inputs.size() == 1 || !stacking_) return Session::run_batch(inputs);
    return unstacked(stacking_->run_one(stacked(inputs)), inputs.size()).value();
  }

 private:
  static constexpr size_t kLargestStackedModel = size_t{64} << 20U;  // it is held twice

  /// Nothing unless a batch gives what its last input gives alone.
  std::unique_ptr<OnnxSession> try_stacking(std::span<const Tensor* const> inputs) try {
    auto session = std::make_unique<OnnxSession>(with_open_batch(std::exchange(untried_model_, {})), cuda_, threads_);
    std::string().swap(session->untried_model_);
    const auto outputs = unstacked(session->run_one(stacked(inputs)), inputs.size());
    return outputs && agree(outputs->back(), Session::run_batch(inputs.last(1)).front()) ? std::move(session) : nullptr;
  } catch (const Ort::Exception&) {
    return nullptr;
  }

  std::vector<TensorView> infer(std::span<const Ort::Value> inputs) {
    check_input_count(input_names_.size(), inputs.size());
    const auto pointers = [](const std::vector<std::string>& names) {
      std::vector<const char*> result(names.size());
      std::ranges::transform(names, result.begin(), &std::string::c_str);
      return result;
    };
    outputs_ = session_.Run(Ort::RunOptions(), pointers(input_names_).data(), inputs.data(), inputs.size(),
                            pointers(output_names_).data(), output_names_.size());
    std::vector<TensorView> views;
    for (const Ort::Value& output : outputs_) {
      const auto info = output.GetTensorTypeAndShapeInfo();
      if (info.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT) continue;
      views.push_back({info.GetShape(), {output.GetTensorData<float>(), info.GetElementCount()}});
    }
    return views;
  }

  bool cuda_;
  int threads_;
  std::string untried_model_;  ///< Until the first batch.
  std::unique_ptr<OnnxSession> stacking_;
  Ort::Session session_;
  std::vector<std::string> input_names_;
  std::vector<std::string> output_names_;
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

bool has_cuda() {
  static const bool works = cuda_works();
  return works;
}

std::unique_ptr<Session> open_onnx_runtime(const std::string& onnx, bool cuda, int threads) {
  return cuda && !has_cuda() ? nullptr : std::make_unique<OnnxSession>(onnx, cuda, threads);
}

}  // namespace saccade::inference
