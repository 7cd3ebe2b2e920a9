#include <gmock/gmock.h>

#include "bench/simulators/fleet_simulation.h"
#include "saccade/testing/fleet_models.h"

namespace saccade::fleet {
namespace {

using ::testing::ElementsAre;
using enum Request::State;

/// A frame takes 80 ms to its device. The model then takes 300 ms there, 90 at the edge and 30 in the cloud.
struct Fleet : ::testing::Test {
  void start(std::array<int, 3> cores, const Policy& policy = {}) {
    Topology topology{{{"sensor", Tier::kSensor, 0, {1e6}},
                       {.name = "device", .cores = cores[0], .uplink = {24e6, 3ms}, .slowdown = 10},
                       {.name = "edge", .tier = Tier::kEdge, .cores = cores[1], .uplink = {40e6, 5ms}, .slowdown = 3},
                       {"cloud", Tier::kCloud, cores[2]}},
                      {{"x", {.rate = 1}}, {"y", {.node = 1, .rate = 1}}}};
    topology.choose_gateways();
    const Card model =
        chain_card({0.01, 0.01, 0.01}, {0, 5e4, 1e3}, {{{1, 0.6}, {2, 0.7}, {3, 0.8}}, {{1, 0.6}, {3, 0.9}}});
    world.emplace(topology, std::vector{model}, policy, 1);
    world->run_for(1s);
  }
  const Request& ask(const char* camera, const char* task, Seconds latency, double accuracy,
                     std::optional<Seconds> duration = {}, int priority = 0) {
    world->controller().submit(
        {.query = {++last_id, camera, task, "", latency, accuracy}, .priority = priority, .duration = duration});
    return state().requests.at(last_id);
  }
  const FleetState& state() { return world->controller().state(); }
  bool satisfied(const Request& request) { return state().is_satisfied(request, world->controller().now()); }
  std::vector<std::string> nodes_of(const Request& request) { return state().deployments.at(request.deployment).hosts; }

  std::optional<Simulation> world;
  int64_t last_id = 0;
};

TEST_F(Fleet, RequestsShareOneModelAndItStopsWithTheLast) {
  start({1, 1, 1});
  const Request& first = ask("x", "a", 0.5s, 0.8, 20s);
  world->run_for(5s);
  const Request& second = ask("x", "b", 0.5s, 0.85, 5s);
  world->run_for(2s);
  EXPECT_TRUE(satisfied(first) && satisfied(second) && second.hitchhiked && !first.hitchhiked);
  EXPECT_EQ(state().deployments.size(), 1U);
  world->run_for(20s);
  EXPECT_TRUE(state().requests.empty() && state().deployments.empty());
  EXPECT_TRUE(world->controller().assignments().at("sensor").stages.empty());
}

TEST_F(Fleet, ADeadAgentAndACutLinkLeadToNewPlans) {
  start({1, 1, 1});
  const Request& request = ask("x", "a", 0.6s, 0.8);
  world->run_for(5s);
  EXPECT_THAT(nodes_of(request), ElementsAre("cloud"));
  world->truth("cloud").dead = true;
  world->run_for(8s);
  EXPECT_THAT(nodes_of(request), ElementsAre("edge"));
  world->truth("device").cut = true;
  world->run_for(8s);
  EXPECT_THAT(nodes_of(request), ElementsAre("device"));
  EXPECT_TRUE(satisfied(request));
}

TEST_F(Fleet, MovesWithoutLosingAFrameWhenALinkSags) {
  start({1, 1, 1});
  const Request& request = ask("y", "a", 0.4s, 0.79);
  world->run_for(10s);
  EXPECT_FALSE(world->controller().reconfigures());
  world->truth("device").link_share = 0.005;
  world->run_for(25s);
  EXPECT_TRUE(world->controller().reconfigures());
  EXPECT_EQ(nodes_of(request).front(), "device");
  EXPECT_TRUE(satisfied(request));
  EXPECT_EQ(request.moves, 1);
  EXPECT_EQ(request.results.lost(), 0);
}

TEST_F(Fleet, WithoutRoomItMovesInPlaceOnlyIfThePauseIsWorthIt) {
  for (const Seconds duration : {Seconds(10min), Seconds(22s)}) {
    start({1, 0, 0});
    world->start_time = 4s;
    const Request& strict = ask("y", "a", 0.4s, 0.8, duration);
    const Request& hasty = ask("y", "a", 0.4s, 0.5, duration);
    world->run_for(15s);
    ASSERT_TRUE(satisfied(strict) && satisfied(hasty));
    world->truth("device").compute_share = 0.5;
    world->run_for(duration > 1min ? 40s : 11s);
    EXPECT_EQ(hasty.handover || hasty.moves > 0, duration > 1min);
    EXPECT_EQ(satisfied(hasty), duration > 1min);
    EXPECT_EQ(hasty.results.lost(), 0);
  }
}

TEST_F(Fleet, SendsCoarsePicturesOnlyWhileThatHelps) {
  start({0, 0, 1});
  const Request& request = ask("x", "a", 0.17s, 0.75);
  world->run_for(10s);
  world->truth("sensor").link_share = 0.5;
  world->run_for(20s);
  EXPECT_TRUE(state().qualities.at("x").coarse && satisfied(request));
  world->truth("sensor").link_share = 1;
  world->run_for(20s);
  EXPECT_TRUE(!state().qualities.at("x").coarse && satisfied(request));
}

TEST_F(Fleet, KeepsAFineStreamForThoseWhoNeedItsAccuracy) {
  start({0, 0, 2});
  const Request& strict = ask("x", "a", 0.6s, 0.8);
  const Request& hasty = ask("x", "a", 0.17s, 0.75, {}, 1);
  world->run_for(10s);
  world->truth("sensor").link_share = 0.5;
  world->run_for(20s);
  EXPECT_TRUE(satisfied(strict) && satisfied(hasty));
  world->truth("sensor").link_share = 1;
  world->run_for(30s);
  EXPECT_EQ(state().deployments.size(), 1U);
  EXPECT_EQ(strict.results.lost() + hasty.results.lost(), 0);
}

TEST_F(Fleet, MendsALinkThatWasSlowerThanItsSettingsFromTheStart) {
  start({0, 0, 1});
  world->truth("sensor").link_share = 0.5;
  const Request& request = ask("x", "a", 0.17s, 0.75);
  world->run_for(20s);
  EXPECT_TRUE(satisfied(request));
}

TEST_F(Fleet, AQueueDoesNotCloseADeploymentThatWillNeverEnd) {
  start({0, 0, 1});
  ask("x", "a", 1s, 0.8);
  world->run_for(5s);
  ask("y", "a", 1s, 0.5);
  world->run_for(5min);
  const Request& late = ask("x", "a", 1s, 0.5);
  world->run_for(3s);
  EXPECT_EQ(late.state, kServed);
}

TEST_F(Fleet, PriorityGoesFirstButWaitingCatchesUp) {
  start({0, 0, 1});
  const Request& humble = ask("x", "a", 1s, 0.5);
  ask("y", "a", 1s, 0.5, 20s, 2);
  world->run_for(5s);
  EXPECT_EQ(humble.state, kQueued);
  // Hitchhikers would keep the one core busy for ever.
  Seconds waited{};
  for (; humble.state != kServed && waited < 10min; waited += 10s) {
    ask("y", "a", 1s, 0.5, 20s);
    world->run_for(10s);
  }
  EXPECT_LT(waited, 3min);
}

TEST_F(Fleet, TheAggregationPeriodFollowsTheLoad) {
  start({0, 0, 2});
  EXPECT_EQ(world->controller().aggregation_period(), 0.25s);
  for (int count = 0; count < 20; ++count) ask("x", "a", 1s, 0.5);
  EXPECT_GT(world->controller().aggregation_period(), 5s);
  world->run_for(61s);
  EXPECT_EQ(world->controller().aggregation_period(), 0.25s);
}

TEST_F(Fleet, ScalingFactorsLearnWhatTheSettingsGetWrong) {
  for (const bool scaling : {true, false}) {
    start({0, 1, 0}, {.scaling = scaling});
    world->truth("sensor").link_share = 0.7;
    world->truth("edge").compute_share = 0.6;
    const Request& request = ask("x", "a", 1s, 0.8);
    world->run_for(40s);
    const double forecast = state().deployments.at(request.deployment).latencies->front();
    EXPECT_EQ(std::abs(forecast / request.results.latency_since(10s)->count() - 1) < 0.1, scaling);
  }
}

TEST_F(Fleet, TrafficThatIsNotItsOwnSlowsTheForecast) {
  Topology topology{{{.name = "device", .uplink = {10e6}, .interface = "eth0"}, {"cloud", Tier::kCloud}}};
  ManualClock clock;
  Controller controller(topology, {}, {}, clock);
  for (; clock.now() < 5s; clock.set(clock.now() + kHeartbeatPeriod)) {
    controller.on_report({.host = "device", .traffic = 6e6});
    controller.tick();
  }
  EXPECT_NEAR(NetworkPath(topology, controller.conditions(), 0, 1).per_byte, 8 / (0.9 * 4e6), 1e-9);
}

}  // namespace
}  // namespace saccade::fleet
