#include <gmock/gmock.h>

#include <future>

#include "saccade/fleet/cluster/dispatcher.h"
#include "saccade/fleet/cluster/shard_search.h"
#include "saccade/library/shard.h"
#include "saccade/testing/fixtures.h"

namespace saccade::cluster {
namespace {

const std::string kClusterKey = "a key that is long enough";

struct Tasks : ::testing::Test {
  std::future<int> start_worker(const StopFlag& stop, std::function<std::string(const std::string&)> run) {
    return std::async(std::launch::async, [this, &stop, run = std::move(run)] {
      return run_task_worker(dispatcher.address(), kClusterKey, "step", run, {.stop = &stop},
                             [](const std::string&) {});
    });
  }

  ManualClock frozen;  ///< So that only a goodbye ends a worker's membership.
  Dispatcher dispatcher{{"127.0.0.1", 0}, kClusterKey, {.clock = &frozen}};
};

TEST_F(Tasks, ThatOfAWorkerWhichLeavesGoesToAnother) {
  StopFlag first_stop, second_stop;
  std::future<int> first = start_worker(first_stop, [&](const std::string&) {
    first_stop.request();
    return "cut short";
  });
  auto reply = std::async(std::launch::async, [&] { return dispatcher.call("step", "one", 1min); });
  EXPECT_EQ(first.get(), 0);
  std::future<int> second = start_worker(second_stop, [](const std::string& task) { return task + " done"; });
  EXPECT_EQ(reply.get(), "one done");
  EXPECT_EQ(dispatcher.call("step", "two", 1min), "two done");
  EXPECT_EQ(dispatcher.workers_for("step"), 1);
  EXPECT_EQ(dispatcher.workers_for("another step"), 0);
  second_stop.request();
  EXPECT_EQ(second.get(), 2);
}

TEST_F(Tasks, AWorkerOfAnotherReleaseIsRefused) {
  net::Mesh mesh(kClusterKey);
  net::Socket socket = mesh.connect(dispatcher.address(), fleet::kLargestTaskMessage);
  std::string heartbeat = fleet::encode({fleet::Message::Kind::kHeartbeat, "step"});
  ++heartbeat.front();
  while (!socket.send(heartbeat)) std::this_thread::sleep_for(5ms);
  net::Socket::wait(std::array{&socket}, 1min);
  EXPECT_THAT(fleet::decode(socket.receive().value().body).payload, ::testing::HasSubstr("different release"));
  EXPECT_EQ(dispatcher.workers_for("step"), 0);
}

TEST(Shards, NamesSurviveFuzzing) {
  const auto parse_shard = [](const std::string& text) {
    const library::Shard shard = library::Shard::parse(text);
    EXPECT_LT(shard.index, shard.count);
  };
  EXPECT_GT(testing::fuzz({"3/16"}, parse_shard), 0);
  EXPECT_GT(testing::fuzz({"http://one:8750/"}, [](const std::string& text) { shard_urls({text}); }), 0);
}

}  // namespace
}  // namespace saccade::cluster
