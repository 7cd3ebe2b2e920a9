#include "saccade/enhance/graph/executor.h"

#include "saccade/base/clock.h"
#include "saccade/enhance/graph/stripes.h"

namespace saccade::graph {

Executor::Executor(const Layout& layout, const RunOptions& options)
    : layout_(layout), cpu_time_(options.cpu_time), waves_(layout.waves()), pool_(options.manager.cores - 1) {
  if (options.forecaster != nullptr) planner_.emplace(layout, *options.forecaster, options.manager);
  for (const std::string& name : layout.reading) costs_.push_back({name});
  for (const Layout::Step& step : layout.steps) costs_.push_back({step.name});
}

Seconds Executor::meter() const { return cpu_time_ ? thread_cpu_time() : real_clock().now(); }

Seconds Executor::read(size_t index, const std::function<void()>& work) const {
  const Trace::Slice slice(layout_.name, layout_.reading[index]);
  const Seconds start = meter();
  work();
  return meter() - start;
}

Seconds Executor::run_step(ItemAccess& item, size_t step, int threads) {
  const std::string& name = layout_.steps[step].name;
  const Trace::Slice slice(layout_.name, name, planner_ ? planner_->forecast(step) : 0s);
  Stripes stripes(pool_, threads, layout_.name, name);
  const Seconds start = real_clock().now();
  const Seconds reading = meter();
  item.run(step, stripes);
  runs_[step] = {true, threads, real_clock().now() - start, meter() - reading + stripes.help()};
  return stripes.help();
}

void Executor::run(ItemAccess& item, std::span<const Seconds> reading, Seconds arrival) {
  const auto spent = [&] { return real_clock().now() - arrival; };
  const Seconds start = meter();
  runs_.assign(layout_.steps.size(), {});
  if (planner_) planner_->plan(item, spent());
  Seconds help{};
  std::vector<size_t> whole, striped;
  for (size_t wave = 0; wave < waves_.size(); ++wave) {
    whole.clear();
    striped.clear();
    for (const size_t step : waves_[wave]) {
      const Layout::Step& own = layout_.steps[step];
      if (!own.when || item.position(*own.when)) (own.divisible ? striped : whole).push_back(step);
    }
    const int threads = planner_ ? planner_->threads_for(wave, item, spent()) : 1;
    help +=
        pool_.share(threads, whole.size(), [&](size_t i) { run_step(item, whole[i], whole.size() > 1 ? threads : 1); });
    for (const size_t step : striped) help += run_step(item, step, threads);
  }
  delayed_latency_ = latency_ = spent();
  overhead_ = meter() - start + help;

  for (size_t i = 0; i < reading.size(); ++i) costs_[i].busy += reading[i];
  for (size_t step = 0; step < runs_.size(); ++step) {
    costs_[reading.size() + step].busy += runs_[step].cost;
    overhead_ -= runs_[step].cost;
  }
  if (!planner_ || !planner_->manager().options().delay) return;
  const Trace::Slice slice(layout_.name, "delay");
  std::this_thread::sleep_for(planner_->manager().budget() - spent());
  delayed_latency_ = spent();
}

ItemCost Executor::learn(ItemAccess& item, std::span<const Seconds> reading) {
  ItemCost cost = planner_->learn(item, reading, runs_, std::max(overhead_, Seconds()));
  cost.latency = latency_;
  cost.delayed_latency = delayed_latency_;
  return cost;
}

}  // namespace saccade::graph
