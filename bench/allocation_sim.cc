// Plays measured operator costs through the allocator on a simulated cluster. pipeline_bench.py drives it.
// It reads one scenario in JSON from the file that it is given, and prints the outcome.
#include <iostream>
#include <random>

#include "bench/simulators/allocation_simulation.h"
#include "saccade/base/files.h"
#include "saccade/output/json.h"

using namespace saccade;

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: allocation_sim SCENARIO.json");
  const output::Json scenario = output::Json::parse(read_file(argv[1], 1U << 26U));

  pipeline::Batch batch{.needs = scenario.at("needs"), .items = scenario.at("items")};
  for (size_t step = 0; step < batch.needs.size(); ++step)
    batch.profiles.push_back(
        {Seconds(scenario.at("expected").at(step).get<double>()), scenario.at("resident").at(step)});

  // Each item is one of the measured files, taken at random; each of its runs is disturbed.
  const std::vector<std::vector<double>> measured = scenario.at("costs");
  std::mt19937_64 random(scenario.at("seed").get<int>());
  std::lognormal_distribution<double> noise(0, scenario.at("noise"));
  std::vector<Seconds> costs;
  for (int64_t item = 0; item < batch.items; ++item) {
    for (const double cost : measured[random() % measured.size()]) costs.emplace_back(cost * noise(random));
  }
  batch.cost = [&](int64_t item, size_t step, int) { return costs[item * batch.needs.size() + step]; };

  pipeline::Cluster cluster{.period = Seconds(scenario.at("period").get<double>())};
  for (const double seconds : scenario.at("start_up")) cluster.start_up.emplace_back(seconds);
  const std::map<double, int> workers_from = scenario.at("workers");
  cluster.workers = [&](Seconds now) { return std::prev(workers_from.upper_bound(now.count()))->second; };

  const pipeline::ClusterOutcome outcome =
      simulate(scenario.at("fixed") ? pipeline::Allocation::kFixed : pipeline::Allocation::kAdaptive, batch, cluster);
  std::cout << output::json_line({{"seconds", outcome.elapsed.count()},
                                  {"offered", outcome.offered.count()},
                                  {"work", std::reduce(costs.begin(), costs.end()).count()},
                                  {"allocations", outcome.allocations}});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
