#include "saccade/models/fallback_session.h"

#include <algorithm>
#include <exception>

#include "saccade/base/error.h"

namespace saccade::models {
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

  [[nodiscard]] std::string runtime() const override { return sessions_.back()->runtime(); }
  std::span<float> input() override { return sessions_.back()->input(); }

  std::vector<TensorView> run() override {
    const std::span<const float> given = input();
    return attempt([&](Session& session) {
      if (session.input().data() != given.data()) std::ranges::copy(given, session.input().begin());
      return session.run();
    });
  }

  std::vector<TensorView> run_on(std::span<const TensorInput> inputs) override {
    return attempt([&](Session& session) { return session.run_on(inputs); });
  }

 private:
  void open_next(const std::string& onnx, std::exception_ptr failure) {
    while (!openers_.empty()) {
      const SessionOpener open = std::move(openers_.front());
      openers_.erase(openers_.begin());
      try {
        if (std::unique_ptr<Session> session = open(onnx)) return sessions_.push_back(std::move(session));
      } catch (const std::exception&) {
        failure = std::current_exception();
      }
    }
    std::rethrow_exception(failure);
  }

  std::vector<TensorView> attempt(const std::function<std::vector<TensorView>(Session&)>& infer) {
    while (true) {
      try {
        std::vector<TensorView> outputs = infer(*sessions_.back());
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
  /// The last is in use. Those that failed are kept, since the caller may still read their input.
  std::vector<std::unique_ptr<Session>> sessions_;
};

}  // namespace

std::unique_ptr<Session> open_with_fallback(const std::string& onnx, std::vector<SessionOpener> openers) {
  return std::make_unique<FallbackSession>(onnx, std::move(openers));
}

}  // namespace saccade::models
