#include "saccade/fleet/placement_planner.h"

#include <gmock/gmock.h>

#include <random>

#include "saccade/fleet/advice.h"
#include "saccade/testing/fleet_models.h"

namespace saccade::fleet {
namespace {

constexpr size_t kTestUnits = 5;

/// A sensor, a device, two edge nodes and a cloud, with random speeds, loads and queries.
struct SmallCase {
  explicit SmallCase(unsigned seed) : random(seed) {
    std::vector<double> seconds, bytes;
    for (size_t unit = 0; unit < kTestUnits; ++unit) {
      seconds.push_back(between(0.005, 0.05));
      bytes.push_back(std::exp(between(6, 12)));
    }
    models = {chain_card(seconds, bytes, {{{1, 0.6}, {3, 0.7}, {5, 0.8}}, {{2, 0.65}, {4, 0.9}, {5, 0.85}}})};
    for (const Tier tier : {Tier::kSensor, Tier::kDevice, Tier::kEdge, Tier::kEdge, Tier::kCloud}) {
      topology.nodes.push_back({.tier = tier,
                                .cores = tier == Tier::kSensor || random() % 5 == 0 ? 0 : 1,
                                .uplink = {between(1e6, 3e7), Seconds(between(0, 0.1))},
                                .slowdown = between(1, 6)});
    }
    topology.choose_gateways();
    topology.cameras["camera"] = {.rate = between(1, 6)};
    conditions = Conditions::nominal(topology, models);
    for (size_t node = 1; node < topology.nodes.size(); ++node) {
      conditions.nodes[node].compute_factor = between(0.8, 1.5);
      conditions.nodes[node].link_factor = between(1, 2);
      conditions.nodes[node].traffic = between(0, 0.5) * topology.nodes[node].uplink.bits_per_second;
    }
    for (int64_t id = 0; id < 8; ++id)
      queries.push_back({id, "camera", random() % 2 == 0 ? "a" : "b", "", Seconds(between(0.1, 0.8)), between(0.5, 0.8),
                         between(1, 3)});
  }

  double between(double least, double most) { return std::uniform_real_distribution(least, most)(random); }

  /// Eq. 5.2, link by link. Infinite if one cannot carry the camera's rate.
  [[nodiscard]] double transfer(size_t from, size_t to, double bytes) const {
    double seconds = 0;
    for (; topology.nodes[from].tier < topology.nodes[to].tier; from = *topology.nodes[from].gateway) {
      const Link& link = topology.nodes[from].uplink;
      const double factor = conditions.nodes[from].link_factor;
      const double sending = factor * 8 * bytes / (0.9 * (link.bits_per_second - conditions.nodes[from].traffic));
      seconds += sending * topology.cameras.at("camera").rate > 1 ? HUGE_VAL
                                                                  : sending + factor * (link.delay.count() + 0.0005);
    }
    return seconds;
  }

  /// The weight that is served if each unit runs on the given node, found by following a frame.
  [[nodiscard]] double weight_with(const std::vector<size_t>& node_of, const Exits& exits) const {
    const ModelCard& model = *models.front();
    std::vector<double> done{transfer(0, 1, conditions.pictures.at("camera").bytes()) + 0.002};
    std::map<size_t, double> busy;
    for (size_t unit = 0, at = 1; unit < model.outline.end_of(model.outputs_of(exits)); at = node_of[unit++]) {
      const size_t node = node_of[unit];
      if (topology.nodes[node].cores == 0 || (node != at && topology.nodes[node].tier <= topology.nodes[at].tier))
        return 0;
      const double work =
          model.profile.unit_seconds[unit] * topology.nodes[node].slowdown * conditions.nodes[node].compute_factor;
      const double bytes = unit == 0 ? conditions.pictures.at("camera").bytes() : model.profile.edges[unit].bytes;
      done.push_back(done.back() + transfer(at, node, bytes) + work);
      busy[node] += work;
      if (busy[node] * topology.cameras.at("camera").rate > 0.9 || std::isinf(done.back())) return 0;
    }
    double weight = 0;
    for (const Query& query : queries) {
      const size_t task = *model.find(query.task);
      if (!exits[task]) continue;
      const ModelCard::Exit& exit = model.tasks[task].exits[*exits[task]];
      weight += exit.accuracy >= query.accuracy && done[model.outline.end_of(exit.outputs)] <= query.latency.count()
                    ? query.weight
                    : 0;
    }
    return weight;
  }

  [[nodiscard]] double brute_force(const Exits& exits) const {
    double best = 0;
    std::vector<size_t> node_of(kTestUnits);
    for (size_t code = 0; code < size_t{1} << 2 * kTestUnits; ++code) {
      for (size_t unit = 0; unit < kTestUnits; ++unit) node_of[unit] = 1 + (code >> 2 * unit & 3U);
      best = std::max(best, weight_with(node_of, exits));
    }
    return best;
  }

  [[nodiscard]] PlacementPlanner planner(const Rules& rules = {}) const { return {topology, models, rules}; }

  std::mt19937 random;
  std::vector<Card> models;
  Topology topology;
  Conditions conditions;
  std::vector<Query> queries;
};

TEST(PlacementPlanner, PlacesAndReplansAsWellAsBruteForce) {
  const Exits choices{std::nullopt, 0, 1, 2};
  int splits = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    const SmallCase small(seed);
    double best = 0;
    for (const std::optional<size_t> a : choices) {
      for (const std::optional<size_t> b : choices) {
        const std::optional<Plan> plan =
            small.planner().place(small.queries, small.models.front(), {a, b}, small.conditions);
        const double most = small.brute_force({a, b});
        ASSERT_NEAR(plan ? plan->weight : 0, most, 1e-6) << seed;
        best = std::max(best, most);
        splits += plan && plan->placement.partitions.size() > 1 ? 1 : 0;
      }
    }
    const std::optional<Plan> replanned = small.planner().replan(small.queries, small.conditions, false);
    EXPECT_NEAR(replanned ? replanned->weight : 0, best, 1e-6) << seed;
  }
  EXPECT_GT(splits, 50);
}

TEST(PlacementPlanner, KeepsWithinTheCoresAndServesSomebodyWheneverThatIsPossible) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    const SmallCase small(seed);
    const std::vector<Plan> plans = small.planner().plan(small.queries, small.conditions);
    EXPECT_EQ(plans.empty(), !small.planner().replan(small.queries, small.conditions, false)) << seed;
    std::set<size_t> nodes;
    std::set<int64_t> served;
    for (const Plan& plan : plans) {
      for (const Partition& partition : plan.placement.partitions)
        EXPECT_TRUE(small.topology.nodes[partition.node].cores == 1 && nodes.insert(partition.node).second) << seed;
      for (const int64_t id : plan.served)
        EXPECT_TRUE(served.insert(id).second && small.queries[id].is_met(plan.placement, plan.latencies));
    }
  }
}

struct OneCore : ::testing::Test {
  std::vector<Card> models{
      chain_card({0.1, 0.1, 0.1}, {1, 1, 1}, {{{1, 0.6}, {2, 0.7}, {3, 0.8}}, {{1, 0.6}, {3, 0.9}}})};
  Topology topology{{{}}, {{"x", {.rate = 1}}, {"y", {.rate = 1}}}};
  Conditions conditions = Conditions::nominal(topology, models);
  PlacementPlanner planner{topology, models, {}};
};

TEST_F(OneCore, TakesTheEarliestExitForTheStrictestAccuracyAndAddsSpareTasks) {
  const std::vector<Plan> plans =
      planner.plan(std::vector<Query>{{1, "x", "a", "", 1s, 0.5}, {2, "x", "a", "", 1s, 0.65}}, conditions);
  ASSERT_EQ(plans.size(), 1U);
  EXPECT_EQ(plans.front().placement.exits, (Exits{1, 0}));
  EXPECT_THAT(plans.front().served, ::testing::ElementsAre(1, 2));
}

TEST_F(OneCore, TheHeaviestCameraComesFirst) {
  std::vector<Query> queries{{1, "x", "a", "", 1s}, {2, "y", "a", "", 1s}, {3, "y", "b", "", 1s}};
  EXPECT_EQ(planner.plan(queries, conditions).front().placement.camera, "y");
  queries.front().weight = 3;
  EXPECT_EQ(planner.plan(queries, conditions).front().placement.camera, "x");
}

TEST_F(OneCore, AnImpossibleNeedIsToldWhatCouldBeHad) {
  const std::optional<Impossibility> why = examine({1, "x", "a", "", 0.25s, 0.75}, planner, models, conditions);
  ASSERT_TRUE(why);
  EXPECT_THAT(why->reason,
              ::testing::MatchesRegex("250 ms is too short .* 0.800 within 30. ms, or 0.700 within 20. ms"));
  for (const Offer& offer : why->offers)
    EXPECT_FALSE(examine({1, "x", "a", "", offer.latency, offer.accuracy}, planner, models, conditions));
  EXPECT_THAT(examine({1, "x", "a", "", 9s, 0.99}, planner, models, conditions)->reason,
              ::testing::HasSubstr("out of reach"));
}

}  // namespace
}  // namespace saccade::fleet
