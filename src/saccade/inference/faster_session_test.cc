#include "saccade/inference/faster_session.h"

#include <gmock/gmock.h>

#include "saccade/base/error.h"

namespace saccade::inference {
namespace {

/// Its first run takes a second longer. One that takes no time fails.
class TimedSession final : public Session {
 public:
  TimedSession(std::string name, Seconds cost, ManualClock& clock)
      : name_(std::move(name)), cost_(cost), clock_(clock) {}
  [[nodiscard]] std::string runtime() const override { return name_; }
  std::vector<TensorView> run(std::span<const TensorInput> /*inputs*/) override {
    if (cost_ == 0s) throw Error("out of memory");
    clock_.set(clock_.now() + cost_ + std::exchange(warming_, 0s));
    return {};
  }

 private:
  std::string name_;
  Seconds cost_, warming_ = 1s;
  ManualClock& clock_;
};

TEST(FasterSession, KeepsWhicheverRunsFasterOnceWarm) {
  for (const auto& [gpu_cost, winner] : {std::pair(2ms, "gpu"), {8ms, "cpu"}, {0ms, "cpu"}}) {
    ManualClock clock;
    const auto gpu = [&] { return std::make_unique<TimedSession>("gpu", gpu_cost, clock); };
    const auto session = faster_of(std::make_unique<TimedSession>("cpu", 4ms, clock), gpu, clock);
    session->run_one(Tensor::zeros({1}));
    EXPECT_EQ(session->runtime(), winner);
  }
}

}  // namespace
}  // namespace saccade::inference
