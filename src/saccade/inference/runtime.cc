#include "saccade/inference/runtime.h"

#include <array>

#include "saccade/base/error.h"
#include "saccade/inference/fallback_session.h"
#include "saccade/inference/faster_session.h"

namespace saccade::inference {
namespace {

std::unique_ptr<Session> open_on(RuntimeOptions::Kind kind, const std::string& onnx, const RuntimeOptions& options,
                                 int threads, bool shapes_vary) {
  using enum RuntimeOptions::Kind;
  if (kind == kOpenVino) return open_openvino(onnx, options, threads, shapes_vary);
  if (kind != kNative) return open_onnx_runtime(onnx, kind == kCuda, threads);
  if (options.full_precision) return nullptr;
  return open_native(onnx, image::best_layers(options.kind == kNative || shapes_vary),
                     options.int8 ? image::int8_layers() : std::nullopt);
}

std::unique_ptr<Session> open_first_suitable(const std::string& onnx, const RuntimeOptions& options, int threads,
                                             bool shapes_vary) {
  using enum RuntimeOptions::Kind;
  if (options.kind == kAuto) {
    std::vector<SessionOpener> openers;
    for (const RuntimeOptions::Kind kind : {kNative, kOpenVino, kOnnxRuntime})
      openers.emplace_back(
          [=](const std::string& model) { return open_on(kind, model, options, threads, shapes_vary); });
    std::unique_ptr<Session> cpu = open_with_fallback(onnx, std::move(openers));
    if (!has_cuda()) return cpu;
    return faster_of(std::move(cpu), [&] { return open_on(kCuda, onnx, options, threads, shapes_vary); });
  }
  if (std::unique_ptr<Session> session = open_on(options.kind, onnx, options, threads, shapes_vary)) return session;
  if (options.kind == kCuda) throw Error("CUDA needs an NVIDIA GPU and the build that './dev build --cuda' makes");
  if (options.kind == kNative)
    throw Error("the native runtime runs only saccade-nano and YOLOX-nano, in 8 or 16 bits, on Arm or with AVX2");
  throw Error("this build has no OpenVINO; use the runtime 'onnxruntime'");
}

}  // namespace

std::vector<TensorView> Session::run_one(const Tensor& input) {
  return run(std::array{TensorInput{input.shape, std::span<const float>(input.values)}});
}

std::vector<std::vector<Tensor>> Session::run_batch(std::span<const Tensor* const> inputs) {
  std::vector<std::vector<Tensor>> all;
  for (const Tensor* input : inputs) {
    std::vector<Tensor>& outputs = all.emplace_back();
    for (const auto& [shape, values] : run_one(*input)) outputs.push_back({shape, {values.begin(), values.end()}});
  }
  return all;
}

void Session::check_input_count(size_t taken, size_t given) {
  if (taken != given) throw std::invalid_argument(std::format("it takes {} inputs, but {} are needed", taken, given));
}

std::string key_suffix(const RuntimeOptions& options) {
  constexpr std::array kNames{"", " cuda", " native", " openvino", " onnxruntime"};
  return std::string(kNames[static_cast<size_t>(options.kind)]) + (options.full_precision ? " f32"
                                                                   : options.int8         ? ""
                                                                                          : " 16 bits");
}

std::unique_ptr<Session> open_session(const std::string& onnx, const RuntimeOptions& options, int threads,
                                      bool any_size) {
  return open_first_suitable(onnx, options, threads, any_size);
}

std::unique_ptr<Session> open_general_session(const std::string& onnx, const RuntimeOptions& options, int threads) {
  using enum RuntimeOptions::Kind;
  return open_first_suitable(onnx, {options.kind == kNative ? kAuto : options.kind, options.full_precision}, threads,
                             true);
}

}  // namespace saccade::inference
