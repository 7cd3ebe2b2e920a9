#include "saccade/inference/faster_session.h"

#include <algorithm>

namespace saccade::inference {
namespace {

constexpr int kTimedRuns = 3;  // the first of them may compile kernels

class FasterSession final : public Session {
 public:
  FasterSession(std::unique_ptr<Session> usual, std::unique_ptr<Session> rival, const Clock& clock)
      : session_(std::move(usual)), rival_(std::move(rival)), clock_(clock) {}

  [[nodiscard]] std::string runtime() const override { return session_->runtime(); }

  std::vector<TensorView> run(std::span<const TensorInput> inputs) override {
    settle([&](Session& session) { session.run(inputs); });
    return session_->run(inputs);
  }
  std::vector<std::vector<Tensor>> run_batch(std::span<const Tensor* const> inputs) override {
    settle([&](Session& session) { session.run_batch(inputs); });
    return session_->run_batch(inputs);
  }

 private:
  void settle(const std::function<void(Session&)>& trial) {
    if (!rival_) return;
    const auto least_time = [&](Session& session) {
      Seconds least = Seconds::max();
      try {
        for (int run = 0; run < kTimedRuns; ++run) {
          const Seconds start = clock_.now();
          trial(session);
          least = std::min(least, clock_.now() - start);
        }
      } catch (const std::exception&) {
        return Seconds::max();
      }
      return least;
    };
    if (least_time(*rival_) < least_time(*session_)) session_.swap(rival_);
    rival_.reset();
  }

  std::unique_ptr<Session> session_, rival_;
  const Clock& clock_;
};

}  // namespace

std::unique_ptr<Session> faster_of(std::unique_ptr<Session> usual,
                                   const std::function<std::unique_ptr<Session>()>& open_rival, const Clock& clock) {
  std::unique_ptr<Session> rival;
  try {
    rival = open_rival();
  } catch (const std::exception&) {
    return usual;
  }
  return std::make_unique<FasterSession>(std::move(usual), std::move(rival), clock);
}

}  // namespace saccade::inference
