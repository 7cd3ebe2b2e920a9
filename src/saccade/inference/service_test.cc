#include "saccade/inference/service.h"

#include <gmock/gmock.h>

#include <latch>

#include "saccade/base/error.h"
#include "saccade/testing/fixtures.h"

namespace saccade::inference {
namespace {

/// Doubles its one number, and fails on a negative one.
class DoublingSession final : public Session {
 public:
  explicit DoublingSession(std::function<void(size_t batch)> on_batch) : on_batch_(std::move(on_batch)) {}
  [[nodiscard]] std::string runtime() const override { return "doubling"; }
  std::vector<TensorView> run(std::span<const TensorInput> inputs) override {
    output_ = 2 * std::get<std::span<const float>>(inputs[0].values)[0];
    if (output_ < 0) throw Error("negative");
    return {{{1}, {&output_, 1}}};
  }
  std::vector<std::vector<Tensor>> run_batch(std::span<const Tensor* const> inputs) override {
    on_batch_(inputs.size());
    return Session::run_batch(inputs);
  }

 private:
  std::function<void(size_t)> on_batch_;
  float output_ = 0;
};

InferenceRequest doubling(
    float number, const std::function<void(size_t)>& on_batch = [](size_t) {}, const std::string& key = "double") {
  return {key, [=] { return ModelPool::Instance{std::make_unique<DoublingSession>(on_batch), 0.5}; },
          std::make_shared<Tensor>(Tensor{{1}, {number}})};
}

TEST(InferenceService, AnswersAndPassesOnFailuresWithOrWithoutWorkers) {
  for (const int workers : {0, 2}) {
    const InferenceClient client(std::make_shared<InferenceService>(ServiceOptions{.workers = workers}));
    EXPECT_EQ(testing::error_of([&] { client.submit(doubling(-1)).get(); }), "negative");
    const InferenceResult result = client.submit(doubling(21)).get();
    EXPECT_THAT(result.outputs.at(0).values, ::testing::ElementsAre(42));
    EXPECT_EQ(result.runtime, "doubling");
    EXPECT_EQ(result.gflops, 0.5);
  }
}

TEST(InferenceService, HandsTheRuntimeTheInputsOfSeveralStreamsAtOnce) {
  constexpr int kStreams = 40;
  const auto service = std::make_shared<InferenceService>(ServiceOptions{.workers = 1});
  std::latch all_submitted(1);
  size_t largest_batch = 0;
  const auto on_batch = [&](size_t size) {
    all_submitted.wait();
    largest_batch = std::max(largest_batch, size);
  };
  std::vector<std::future<InferenceResult>> results;
  results.reserve(kStreams);
  for (int stream = 0; stream < kStreams; ++stream)
    results.push_back(InferenceClient(service).submit(doubling(stream, on_batch)));
  all_submitted.count_down();
  for (int stream = 0; stream < kStreams; ++stream)
    EXPECT_EQ(results[stream].get().outputs.at(0).values[0], 2 * stream);
  EXPECT_GT(largest_batch, 1U);
}

TEST(InferenceService, HoldsBackAResultThatOvertookAnEarlierOneOfItsStream) {
  const InferenceClient client(std::make_shared<InferenceService>(ServiceOptions{.workers = 2}));
  std::latch slow_may_end(1), quick_has_begun(1);
  auto slow = client.submit(doubling(1, [&](size_t) { slow_may_end.wait(); }, "slow"));
  auto quick = client.submit(doubling(2, [&](size_t) { quick_has_begun.count_down(); }, "quick"));
  quick_has_begun.wait();
  EXPECT_EQ(quick.wait_for(20ms), std::future_status::timeout);
  slow_may_end.count_down();
  quick.wait();
  EXPECT_EQ(slow.wait_for(0s), std::future_status::ready);
}

}  // namespace
}  // namespace saccade::inference
