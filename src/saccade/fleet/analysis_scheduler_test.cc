#include <gmock/gmock.h>

#include "saccade/fleet/controller.h"
#include "saccade/fleet/subscriptions.h"
#include "saccade/testing/fleet_models.h"

namespace saccade::fleet {
namespace {

using ::testing::HasSubstr;

/// Each analysis takes a quarter of a node, unless `cost` is changed, and counts one car at each heartbeat.
struct Analyses : ::testing::Test {
  void start(double mbps, const std::vector<Card>& models = {}) {
    Topology topology{
        {{.name = "pole", .uplink = {1e6 * mbps}}, {.name = "rack", .tier = Tier::kCloud, .remote = true}}};
    for (const char* name : {"a", "b", "c", "d", "e", "f"})
      topology.cameras[name] = {.readers = {1}, .bits_per_second = 1e6};
    topology.choose_gateways();
    controller.emplace(topology, models, Policy(), clock);
  }
  const Request& ask(const char* camera, const char* task = "counts", int priority = 0, Seconds latency = 0.5s) {
    controller->submit({.query = {++last_id, camera, task, "", latency}, .priority = priority});
    return *controller->find(last_id);
  }
  void run_for(Seconds time) {
    for (const Seconds end = clock.now() + time; clock.now() < end; clock.set(clock.now() + kHeartbeatPeriod)) {
      for (const auto& [host, assignment] : controller->assignments()) {
        const double load = cost * std::ssize(assignment.analyses);
        Report report{.host = host, .busy = std::min(load, 1.0)};
        for (const AnalysisOrder& order : assignment.analyses) {
          report.stages.push_back({order.id, true});
          for (const AnalysisOrder::Subscriber& subscriber : order.subscribers) {
            LineTotals totals = subscriber.earlier;
            const int64_t frame = ++counted[{order.id, subscriber.request}];
            totals["road"]["car"][0] += frame;
            report.results.push_back({order.id, {subscriber.request}, frame, load > 1 ? 3 : 0.1, "", 0, {totals}});
          }
        }
        if (host != dead) controller->on_report(report);
      }
      controller->tick();
    }
  }
  std::string node_of(const Request& request) {
    return request.deployment == 0
               ? ""
               : controller->topology().nodes[controller->analyses().analyses.at(request.deployment).node].name;
  }

  ManualClock clock;
  std::optional<Controller> controller;
  std::map<std::pair<std::string, int64_t>, int64_t> counted;
  double cost = 0.25;
  std::string dead;
  int64_t last_id = 0;
};

TEST_F(Analyses, AreSharedAndAdmittedWhileThereIsTime) {
  start(1);
  const Request &first = ask("a"), &boxes = ask("a", "boxes"), &poses = ask("a", "poses");
  ask("b");
  ask("c");
  const Request& last = ask("d");
  run_for(20s);
  EXPECT_TRUE(boxes.hitchhiked && boxes.deployment == first.deployment && poses.deployment != first.deployment);
  EXPECT_EQ(last.reason, "pole has no time for another camera; the link to rack has no room for the camera's stream");
  controller->cancel(poses.query.id);
  run_for(5s);
  EXPECT_TRUE(controller->analyses().is_satisfied(last, clock.now()));
}

TEST_F(Analyses, MoveWholeOverAWideLinkAndKeepTheirTotalsWhenANodeDies) {
  start(100);
  for (const char* camera : {"a", "b", "c"}) ask(camera);
  run_for(10s);
  const Request& fourth = ask("d");
  run_for(5s);
  EXPECT_EQ(node_of(fourth), "rack");
  const int64_t before = fourth.totals.at("road").at("car")[0];
  dead = "rack";
  run_for(5s);
  EXPECT_EQ(node_of(fourth), "pole");
  EXPECT_THAT(fourth.totals.at("road").at("car")[0] - before, ::testing::AllOf(::testing::Gt(0), ::testing::Lt(10)));
}

TEST_F(Analyses, TheLeastWantedGivesWayWhenTrafficGrows) {
  start(1);
  const Request &minor = ask("a"), &major = ask("b", "counts", 2), &hasty = ask("b", "boxes", 0, 1ms);
  run_for(30s);
  EXPECT_TRUE(node_of(minor) == "pole" && !controller->analyses().is_satisfied(hasty, clock.now()));
  cost = 0.6;
  run_for(20s);
  EXPECT_TRUE(controller->analyses().is_satisfied(major, clock.now()));
  EXPECT_THAT(minor.reason, HasSubstr("no time"));
}

TEST_F(Analyses, ARequestThatWaitsForANodeToBeTimedIsToldSoAndNotRefused) {
  start(100, {chain_card({0.2, 0.2}, {0, 1e3}, {{{1, 0.6}, {2, 0.8}}})});
  const Query quick{0, "a", "a", "", 100ms, 0.8};
  EXPECT_TRUE(controller->examine(quick) && !controller->refusal(quick));
  EXPECT_THAT(controller->refusal({0, "a", "a", "", 1s, 0.9})->reason, HasSubstr("out of reach"));
  const Request& request = ask("a", "a");
  controller->tick();
  for (const char* host : {"pole", "rack"})
    controller->on_report({.host = host, .stages = {{camera_stage("a"), true}}});
  clock.set(2s);
  controller->tick();
  EXPECT_EQ(request.reason, "pole is still timing its models; rack is still timing its models");
}

TEST(Subscriptions, CountEachOnesLinesAndClassesAndShareEqualLines) {
  Subscriptions subscriptions(inference::survey_classes());
  std::vector<AnalysisOrder::Subscriber> all{
      {1, "", "counts", {{"road=0,0.5,1,0.5"}, {"vehicle"}}, {{"road", {{"car", {5, 0}}}}}},
      {2, "", "counts", {{"road=0.5,0,0.5,1", "same=0,0.5,1,0.5"}, {"person"}}}};
  EXPECT_TRUE(subscriptions.update(all));
  EXPECT_EQ(subscriptions.site().lines.size(), 2U);
  constexpr auto kCrossing = events::Event::Kind::kCrossing;
  subscriptions.count(
      std::vector<events::Event>{{.kind = kCrossing, .label = 3, .forward = true}, {.kind = kCrossing}, {}});
  all.push_back({3, "", "counts", all.front().terms});
  EXPECT_FALSE(subscriptions.update(all));
  const std::vector<Result> answers = subscriptions.answers({}, {100, 100});
  EXPECT_EQ(answers[0].answer.totals, (LineTotals{{"road", {{"car", {6, 0}}}}}));
  EXPECT_EQ(answers[1].answer.totals, (LineTotals{{"road", {}}, {"same", {{"person", {0, 1}}}}}));
  EXPECT_EQ(answers[2].answer.totals, (LineTotals{{"road", {}}}));
}

}  // namespace
}  // namespace saccade::fleet
