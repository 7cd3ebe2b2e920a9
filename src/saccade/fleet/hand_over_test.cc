#include <gmock/gmock.h>

#include <random>

#include "saccade/fleet/cut_coding.h"
#include "saccade/fleet/detection_worker.h"
#include "saccade/fleet/helper_pool.h"
#include "saccade/testing/detector_input.h"
#include "saccade/testing/fixtures.h"

namespace saccade::fleet {
namespace {

TEST(CutCoding, GivesBackAnyCodeAndIsShortForSparseOnes) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    inference::CutCode code{{32 * (1 + round % 4), 32 * (1 + round % 3)}};
    std::bernoulli_distribution nonzero(std::array{0.0, 0.02, 0.3, 1.0, 0.001}[round % 5]);
    std::uniform_int_distribution value(-inference::CutCode::kLargest, inference::CutCode::kLargest);
    code.values.resize(code.size.area() / 4);
    for (int8_t& each : code.values) each = static_cast<int8_t>(nonzero(random) ? value(random) : 0);
    const std::string bytes = encode_cut(code);
    ASSERT_EQ(decode_cut(bytes, code.size), code) << round;
    EXPECT_LT(bytes.size(), round % 5 == 0 ? 4 : 2 * code.values.size());
  }
}

struct Detecting : ::testing::Test {
  void SetUp() override {
    if (!inference::StagedDetector::can_run({.kind = inference::RuntimeOptions::Kind::kNative}))
      GTEST_SKIP() << "this CPU has no native runtime";
  }
  const std::vector<Box> cars{{40, 48, 84, 80}};
  const inference::InferenceRequest request{
      .input = std::make_shared<inference::Tensor>(testing::road_input({160, 128}, cars)), .staging = {{false, true}}};
  inference::ModelPool pool;
};

TEST_F(Detecting, EitherCodingFindsTheCarAndFeaturesAreSmaller) {
  std::vector<size_t> bytes;
  for (const Coding coding : {Coding::kPicture, Coding::kFeatures}) {
    const DetectionTask task = DetectionTask::of(request, coding, pool);
    EXPECT_TRUE(testing::shows_just(task.result(carry_out(task.payload, pool)).outputs[0], cars));
    bytes.push_back(task.payload.size());
  }
  EXPECT_LT(4 * bytes[1], bytes[0]);
}

TEST_F(Detecting, TasksAndRepliesSurviveFuzzing) {
  inference::InferenceRequest small{.input = std::make_shared<inference::Tensor>(testing::road_input({32, 32}, {})),
                                    .staging = {{false, false}}};
  for (const Coding coding : {Coding::kPicture, Coding::kFeatures}) {
    const DetectionTask task = DetectionTask::of(small, coding, pool), real = DetectionTask::of(request, coding, pool);
    const auto carry_out_if_small = [&](const std::string& bytes) {
      if (bytes.size() < 5 || static_cast<uint8_t>(bytes[3]) * static_cast<uint8_t>(bytes[4]) < 3)
        carry_out(bytes, pool);
    };
    EXPECT_GT(testing::fuzz({task.payload}, carry_out_if_small), 0);
    EXPECT_GT(
        testing::fuzz({carry_out(real.payload, pool)}, [&](const std::string& reply) { (void)real.result(reply); }), 0);
  }
}

TEST_F(Detecting, APoolTakesBackWhatItsHelperLeavesUnanswered) {
  HelperPool helpers(std::make_shared<inference::InferenceService>(), HandOver::kAuto);
  const auto [port, key] = helpers.listen({.port = 0});
  net::Mesh mesh(key);
  net::Socket socket = mesh.connect({.port = port}, kLargestTaskMessage);
  const Wakeup wakeup;
  DetectionWorker worker(1, wakeup);
  std::atomic<bool> frozen = false;
  const std::jthread helper([&](const std::stop_token& stop) {
    while (!stop.stop_requested() && !frozen) {
      socket.send(encode({Message::Kind::kHeartbeat, "spare"}));
      while (const auto received = socket.receive()) {
        Message message = decode(received->body);
        if (!frozen) worker.take("", message);
      }
      worker.send_replies(socket);
      std::this_thread::sleep_for(5ms);
    }
  });
  const auto runtime = [&] {
    const auto here = [] { return std::async([] { return inference::InferenceResult{.runtime = "here"}; }); };
    return helpers.submit(request, here).get().runtime;
  };
  while (helpers.status().empty() || helpers.status().front().workers == 0) std::this_thread::sleep_for(10ms);
  EXPECT_EQ(runtime(), "here");
  for (int second = 0; second < 5; ++second) helpers.observe_load(1, 1s);
  while (runtime() != "helper") std::this_thread::sleep_for(10ms);
  const int64_t before = helpers.status().front().taken_back;
  frozen = true;
  EXPECT_EQ(runtime(), "here");
  EXPECT_EQ(helpers.status().front().taken_back, before + 1);
}

TEST(Excess, SettlesWhereTheMachineIsJustBusyEnough) {
  for (const auto& [whole, expected] : {std::pair(0.5, 0.0), {1.0, 0.375}, {1.5, 0.667}}) {
    Excess excess;
    for (int round = 0; round < 100; ++round) excess.observe(std::min(whole * (1 - 0.8 * excess.share()), 1.0), 0.2s);
    int taken = 0;
    for (int request = 0; request < 1000; ++request) taken += excess.take() ? 1 : 0;
    EXPECT_NEAR(taken / 1000.0, expected, 0.01);
  }
}

/// What is chosen for twenty tasks a second over a link of so many bits a second, once it has been learnt.
std::map<std::string, int> choices_at(double bandwidth) {
  constexpr double kPixels = 50'000;
  HelperLink link;
  std::multimap<Seconds, int64_t> replies;
  std::map<std::string, int> choices;
  Seconds link_free{};
  for (int64_t task = 0; task < 1000; ++task) {
    const Seconds now = 100s + task * 50ms;
    for (; !replies.empty() && replies.begin()->first <= now; replies.erase(replies.begin()))
      link.on_reply(replies.begin()->second, replies.begin()->first, 0s, 4ms);
    if (task % 5 == 0) link.on_offer(now, 10ms, 2);
    const auto choice = link.choose(now, kPixels, HandOver::kAuto);
    const bool picture = choice && choice->coding == Coding::kPicture;
    choices[picture ? "picture" : choice ? "features" : "here"] += task >= 500 ? 1 : 0;
    if (!choice) continue;
    const size_t bytes = picture ? 12'000 : 1000;
    link.begin(task, now, choice->coding, kPixels);
    link.on_sent(task, now, bytes);
    link_free = std::max(link_free, now) + 8s * bytes / bandwidth;
    replies.emplace(link_free + 14ms, task);
  }
  return choices;
}

TEST(HelperLink, SendsPicturesOnAWideLinkFeaturesOnANarrowOneAndNoMoreThanFit) {
  EXPECT_EQ(choices_at(50e6)["picture"], 500);
  EXPECT_EQ(choices_at(0.5e6)["features"], 500);
  EXPECT_THAT(choices_at(0.15e6)["features"], ::testing::AllOf(::testing::Gt(200), ::testing::Lt(470)));
  EXPECT_GT(choices_at(0.01e6)["here"], 490);
}

}  // namespace
}  // namespace saccade::fleet
