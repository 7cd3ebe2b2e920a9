#include "saccade/inference/native_runner.h"
#include "saccade/inference/runtime.h"

namespace saccade::inference {
namespace {

class NativeSession final : public Session {
 public:
  NativeSession(NativePlan plan, const image::LayerKernels& layers) : runner_(std::move(plan), layers) {}

  [[nodiscard]] std::string runtime() const override { return runner_.runtime(); }

  std::vector<TensorView> run(std::span<const TensorInput> inputs) override {
    check_input_count(1, inputs.size());
    runner_.run(inputs.front());
    return {runner_.rows()};
  }

 private:
  NativeRunner runner_;
};

}  // namespace

std::unique_ptr<Session> open_native(const std::string& onnx, const std::optional<image::LayerKernels>& layers,
                                     const std::optional<image::LayerKernels>& byte_layers) {
  constexpr size_t kLargestModel = size_t{16} << 20U;  // larger ones gain more from OpenVINO's threads
  std::optional<NativePlan> plan =
      (layers || byte_layers) && onnx.size() < kLargestModel ? plan_native(onnx) : std::nullopt;
  if (!plan) return nullptr;
  const std::optional<image::LayerKernels>& chosen = plan->calibrated && byte_layers ? byte_layers : layers;
  return chosen ? std::make_unique<NativeSession>(std::move(*plan), *chosen) : nullptr;
}

}  // namespace saccade::inference
