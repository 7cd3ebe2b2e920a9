#include "saccade/enhance/graph/executor.h"

#include "saccade/base/clock.h"
#include "saccade/enhance/graph/stripes.h"

namespace saccade::graph {

Executor::Executor(const Layout& layout, forecast::Forecaster& forecaster, const ManagerOptions& options)
    : layout_(layout), waves_(layout.waves()), planner_(layout, forecaster, options), pool_(options.cores - 1) {}

Seconds Executor::run_step(ItemAccess& item, size_t step, int threads) {
  const std::string& name = layout_.steps[step].name;
  const Trace::Slice slice(layout_.name, name, planner_.forecast(step));
  Stripes stripes(pool_, threads, layout_.name, name);
  const Seconds start = real_clock().now();
  const Seconds cpu_start = thread_cpu_time();
  item.run(step, stripes);
  runs_[step] = {true, threads, real_clock().now() - start, thread_cpu_time() - cpu_start + stripes.help()};
  return stripes.help();
}

ItemCost Executor::run(ItemAccess& item, Seconds arrival) {
  const auto spent = [&] { return real_clock().now() - arrival; };
  const Seconds start = thread_cpu_time();
  runs_.assign(layout_.steps.size(), {});
  planner_.plan(item, spent());
  Seconds help{};
  std::vector<size_t> whole, striped;
  for (size_t wave = 0; wave < waves_.size(); ++wave) {
    whole.clear();
    striped.clear();
    for (const size_t step : waves_[wave]) {
      const Layout::StepSpec& own = layout_.steps[step];
      if (!own.when || item.position(*own.when)) (own.divisible ? striped : whole).push_back(step);
    }
    const int threads = planner_.threads_for(wave, item, spent());
    help +=
        pool_.share(threads, whole.size(), [&](size_t i) { run_step(item, whole[i], whole.size() > 1 ? threads : 1); });
    for (const size_t step : striped) help += run_step(item, step, threads);
  }
  const Seconds latency = spent();
  Seconds overhead = thread_cpu_time() - start + help;
  for (const StepRun& step : runs_) overhead -= step.cost;

  Seconds delayed_latency = latency;
  if (planner_.manager().options().delay) {
    const Trace::Slice slice(layout_.name, "delay");
    std::this_thread::sleep_for(planner_.manager().budget() - spent());
    delayed_latency = spent();
  }
  ItemCost cost = planner_.learn(item, runs_, std::max(overhead, Seconds()));
  cost.latency = latency;
  cost.delayed_latency = delayed_latency;
  return cost;
}

}  // namespace saccade::graph
