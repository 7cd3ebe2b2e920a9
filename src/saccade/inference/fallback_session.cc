#include "saccade/inference/fallback_session.h"

#include <algorithm>
#include <exception>

#include "saccade/base/error.h"

namespace saccade::inference {
namespace {

constexpr size_t kLargestKeptModel = size_t{64} << 20U;  // moving on needs a copy of the model in every session

class FallbackSession final : public Session {
 public:
  FallbackSession(const std::string& onnx, std::vector<SessionOpener> openers) : openers_(std::move(openers)) {
    open_next(onnx, std::make_exception_ptr(Error("no runtime can run it")));
    // The native runtime refuses a model when it plans it, never later.
    if (runtime().starts_with("native")) openers_.clear();
    if (!openers_.empty()) onnx_ = onnx;
  }

  [[nodiscard]] std::string runtime() const override { return session_->runtime(); }

  std::vector<TensorView> run(std::span<const TensorInput> inputs) override {
    return attempt([&] { return session_->run(inputs); });
  }
  std::vector<std::vector<Tensor>> run_batch(std::span<const Tensor* const> inputs) override {
    return attempt([&] { return session_->run_batch(inputs); });
  }

 private:
  void open_next(const std::string& onnx, std::exception_ptr failure) {
    while (!openers_.empty()) {
      const SessionOpener open = std::move(openers_.front());
      openers_.erase(openers_.begin());
      try {
        if (std::unique_ptr<Session> session = open(onnx)) return session_.swap(session);
      } catch (const std::exception&) {
        failure = std::current_exception();
      }
    }
    std::rethrow_exception(failure);
  }

  template <class Infer>
  std::invoke_result_t<Infer> attempt(const Infer& infer) {
    while (true) {
      try {
        auto outputs = infer();
        if (onnx_.size() > kLargestKeptModel) {
          std::string().swap(onnx_);
          openers_.clear();
        }
        return outputs;
      } catch (const std::exception&) {
        open_next(onnx_, std::current_exception());
      }
    }
  }

  std::vector<SessionOpener> openers_;  ///< Those not yet tried.
  std::string onnx_;
  std::unique_ptr<Session> session_;
};

}  // namespace

std::unique_ptr<Session> open_with_fallback(const std::string& onnx, std::vector<SessionOpener> openers) {
  return std::make_unique<FallbackSession>(onnx, std::move(openers));
}

}  // namespace saccade::inference
