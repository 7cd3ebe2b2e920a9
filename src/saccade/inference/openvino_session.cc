#include "saccade/inference/runtime.h"

#ifdef SACCADE_OPENVINO

#include <algorithm>
#include <format>
#include <openvino/core/version.hpp>
#include <openvino/runtime/core.hpp>
#include <sstream>

#include "saccade/base/cache.h"
#include "saccade/base/files.h"

namespace saccade::inference {
namespace {

constexpr const char* kDevice = "CPU";
constexpr const char* kShelf = "compiled-v1";
constexpr size_t kLargestCachedModel = size_t{64} << 20U;  // a larger one would fill the disk, once for each size

class OpenVinoSession final : public Session {
 public:
  OpenVinoSession(const std::string& onnx, const RuntimeOptions& options, int threads, bool shapes_vary) {
    const std::vector<std::string> abilities = core_.get_property(kDevice, ov::device::capabilities);
    const bool bf16 = !options.full_precision && std::ranges::count(abilities, ov::device::capability::BF16) > 0;
    precision_ = bf16 ? ov::element::bf16 : ov::element::f32;
    ov::CompiledModel model = compile(onnx, threads, shapes_vary, options.once);
    request_ = model.create_infer_request();
    inputs_ = model.inputs().size();
    outputs_ = model.outputs().size();
  }

  [[nodiscard]] std::string runtime() const override { return "openvino " + precision_.get_type_name(); }

  std::vector<TensorView> run(std::span<const TensorInput> inputs) override {
    check_input_count(inputs_, inputs.size());
    for (size_t i = 0; i < inputs.size(); ++i) {
      const ov::Shape shape(inputs[i].shape.begin(), inputs[i].shape.end());
      const auto wrap = [&]<class Element>(std::span<const Element> values) {
        return ov::Tensor(ov::element::from<Element>(), shape, const_cast<Element*>(values.data()));
      };
      request_.set_input_tensor(i, std::visit(wrap, inputs[i].values));
    }
    request_.infer();
    std::vector<TensorView> views;
    for (size_t i = 0; i < outputs_; ++i) {
      const ov::Tensor output = request_.get_output_tensor(i);
      if (output.get_element_type() != ov::element::f32) continue;
      const ov::Shape& shape = output.get_shape();
      views.push_back({{shape.begin(), shape.end()}, {output.data<const float>(), output.get_size()}});
    }
    return views;
  }

 private:
  ov::CompiledModel compile(const std::string& onnx, int threads, bool shapes_vary, bool once) {
    // Pinned threads would crowd every Saccade on the machine onto the same cores.
    ov::AnyMap settings{ov::hint::inference_precision(precision_), ov::inference_num_threads(threads),
                        ov::num_streams(1), ov::hint::enable_cpu_pinning(false)};
    // OpenVINO 2026.0's fused attention goes wrong once a sequence has grown past 15.
    if (shapes_vary) settings["SNIPPETS_MODE"] = "DISABLE";
    const auto afresh = [&] { return core_.compile_model(core_.read_model(onnx, ov::Tensor()), kDevice, settings); };
    if (once || onnx.size() > kLargestCachedModel) return afresh();

    const std::string key =
        std::format("{} {} {} {} {}", sha256(onnx), precision_.get_type_name(), threads,
                    ov::get_openvino_version().buildNumber, core_.get_property(kDevice, ov::device::full_name));
    if (std::optional<std::string> cached = read_cached(kShelf, key)) {
      std::istringstream stream(std::move(*cached));
      return core_.import_model(stream, kDevice, settings);
    }
    ov::CompiledModel model = afresh();
    std::ostringstream stream;
    model.export_model(stream);
    write_cached(kShelf, key, stream.view());
    return model;
  }

  ov::Core core_;
  ov::element::Type precision_;
  ov::InferRequest request_;
  size_t inputs_ = 0;
  size_t outputs_ = 0;
};

}  // namespace

bool has_openvino() { return true; }

std::unique_ptr<Session> open_openvino(const std::string& onnx, const RuntimeOptions& options, int threads,
                                       bool shapes_vary) {
  return std::make_unique<OpenVinoSession>(onnx, options, threads, shapes_vary);
}

}  // namespace saccade::inference

#else

namespace saccade::inference {

bool has_openvino() { return false; }
std::unique_ptr<Session> open_openvino(const std::string&, const RuntimeOptions&, int, bool) { return nullptr; }

}  // namespace saccade::inference

#endif
