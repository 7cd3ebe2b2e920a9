#include "saccade/inference/tensor_model.h"

#include <algorithm>

#include "saccade/base/error.h"

namespace saccade::inference {

TensorModel::TensorModel(Path file, const RuntimeOptions& runtime, int threads, InferenceClient inference)
    : file_(std::move(file)),
      runtime_(runtime),
      threads_(std::max(threads, 1)),
      inference_(std::move(inference)),
      key_(file_.string() + key_suffix(runtime)) {}

void TensorModel::use(const std::function<void(Session&)>& work) const try {
  constexpr size_t kLargestFile = size_t{2000} << 20U;
  inference_.pool().use(
      key_,
      [&] { return ModelPool::Instance{open_general_session(read_file(file_, kLargestFile), runtime_, threads_)}; },
      [&](ModelPool::Instance& instance) { work(*instance.session); });
} catch (const Error&) {
  throw;
} catch (const std::exception& error) {
  throw Error("{}: {}", file_.string(), error.what());
}

}  // namespace saccade::inference
