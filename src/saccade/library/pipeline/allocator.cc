#include "saccade/library/pipeline/allocator.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace saccade::pipeline {

/// One pass of the algorithm. Amounts are in items, over a horizon of the time that one item needs in all.
class Allocator::Round {
 public:
  Round(const Allocator& allocator, int workers, const ItemQueues& queues, bool more)
      : queues_(queues),
        more_(more),
        units_per_worker_(allocator.units_per_worker_),
        steps_(allocator.profiles_.size()) {
    constexpr double kLeastCost = 1e-6;
    double horizon = 0;
    for (size_t index = 0; index < steps_.size(); ++index) {
      const forecast::Ewma& cost = allocator.costs_[index];
      horizon += steps_[index].cost =
          std::max(kLeastCost, cost.samples() > 0 ? cost.value() : allocator.profiles_[index].expected.count());
    }
    for (size_t index = 0; index < steps_.size(); ++index) {
      StepForecast& step = steps_[index];
      const ItemQueues::Queue& queue = queues.at(index);
      step.yield = horizon / step.cost / units_per_worker_;
      step.share = std::max(allocator.shares_[index].value(), 0.01);
      step.ceiling = allocator.ceiling(index).value_or(kEndless) * units_per_worker_;
      step.waiting = queue.waiting.size();
      step.reached = queue.passed + queue.running + step.waiting;
      step.reserve = queue.running + std::sqrt(queue.running);
      step.resident = allocator.profiles_[index].resident;
      step.active = step.reached > 0 && (more || queue.passed < queues.admitted());
      for (const size_t earlier : queues.needs()[index]) steps_[earlier].sink = false;
    }
    if (!more) find_delays(allocator.longest_, workers);
  }

  std::vector<int> divide(int units) {
    for (StepForecast& step : steps_) units -= step.held = units > 1 && step.resident ? 1 : 0;
    while (units > 0 && place_unit()) --units;
    while (units > 0 && place_spare_unit()) --units;
    std::vector<int> held(steps_.size());
    std::ranges::transform(steps_, held.begin(), &StepForecast::held);
    return held;
  }

 private:
  static constexpr double kEndless = 1e12;

  struct StepForecast {
    double cost = 0;
    double yield = 0;  ///< Of one unit.
    double share = 1;  ///< Of the items that it applies to.
    double ceiling = 0;
    double waiting = 0, reached = 0;
    double reserve = 0;  ///< To leave in its queue, so that a lull idles no worker.
    bool resident = false, active = false, sink = true;
    int held = 0;
    double supply = 0;    ///< The runs that it will have items for.
    double progress = 0;  ///< The items that will have passed it, from the start.
    double delay = 0;     ///< By which its slowest runs, or those before it, would outlast all other work.
    double rush = 0;      ///< The units for all its items at once, when the end waits for them.
    bool tried = false;

    [[nodiscard]] double throughput(int units) const {
      return active ? std::min(supply, std::min<double>(units, ceiling) * yield) : 0;
    }
  };

  [[nodiscard]] double work_left(size_t index) const {
    return (queues_.admitted() - queues_.at(index).passed) * steps_[index].cost;
  }

  /// Workers idle at the end while the last long runs finish, unless those began while there was other work.
  void find_delays(std::span<const Seconds> longest, int workers) {
    std::vector<double> after(steps_.size());
    for (size_t index = steps_.size(); index-- > 0;) {
      for (const size_t earlier : queues_.needs()[index])
        after[earlier] = std::max(after[earlier], after[index] + longest[index].count());
    }
    std::vector<std::set<size_t>> lineages(steps_.size());
    for (size_t index = 0; index < steps_.size(); ++index) {
      StepForecast& step = steps_[index];
      lineages[index] = {index};
      for (const size_t earlier : queues_.needs()[index]) {
        lineages[index].insert(lineages[earlier].begin(), lineages[earlier].end());
        step.delay = std::max(step.delay, steps_[earlier].delay);
      }
      double others = 0;
      for (size_t other = 0; other < steps_.size(); ++other)
        others += lineages[index].contains(other) ? 0 : work_left(other) * steps_[other].share / workers;
      const double own_delay = longest[index].count() + after[index] - others;
      step.delay = std::max(step.delay, own_delay);
      if (own_delay > 0 && queues_.admitted() - step.reached < workers)
        step.rush = std::min((step.waiting + queues_.at(index).running) * units_per_worker_, step.ceiling);
    }
  }

  void forecast() {
    for (size_t index = 0; index < steps_.size(); ++index) {
      StepForecast& step = steps_[index];
      const std::vector<size_t>& needs = queues_.needs()[index];
      double arriving = needs.empty() && more_ ? kEndless : 0;
      for (const size_t earlier : needs)
        arriving = std::max(arriving, steps_[earlier].progress - queues_.at(earlier).passed);
      for (const size_t earlier : needs) arriving = std::min(arriving, steps_[earlier].progress - step.reached);
      arriving = std::max(arriving, 0.0);
      step.supply = step.waiting + std::max(0.0, step.share * arriving - step.reserve);
      const double runs = step.throughput(step.held);
      const double skips = (1 - step.share) * std::min(arriving, runs / step.share);
      // A step that is not active lets all through, so that the branches before it keep abreast.
      step.progress = queues_.at(index).passed + (step.active ? runs + skips : arriving);
      step.tried = false;
    }
  }

  /// Those that would delay the end come first, then those that are furthest behind.
  bool try_among(std::vector<size_t> candidates) {
    std::ranges::sort(candidates, {},
                      [&](size_t index) { return std::tuple(-steps_[index].delay, steps_[index].progress, index); });
    return std::ranges::any_of(candidates, [&](size_t index) {
      StepForecast& step = steps_[index];
      if (std::exchange(step.tried, true)) return false;
      if (step.held < step.rush || step.throughput(step.held + 1) > step.throughput(step.held)) return ++step.held > 0;
      return try_among(queues_.needs()[index]);
    });
  }

  bool place_unit() {
    forecast();
    std::vector<size_t> sinks;
    for (size_t index = 0; index < steps_.size(); ++index) {
      if (steps_[index].sink) sinks.push_back(index);
    }
    return try_among(sinks);
  }

  /// When no sink can gain, a unit goes where the most work is left for each that is there.
  bool place_spare_unit() {
    StepForecast* neediest = nullptr;
    double most = 0;
    for (size_t index = 0; index < steps_.size(); ++index) {
      StepForecast& step = steps_[index];
      const double left = work_left(index) / (step.held + 1);
      if (step.active && step.held < step.ceiling && left > most) std::tie(neediest, most) = std::pair(&step, left);
    }
    return neediest != nullptr && ++neediest->held > 0;
  }

  const ItemQueues& queues_;
  bool more_;
  int units_per_worker_;
  std::vector<StepForecast> steps_;
};

Allocator::Allocator(Allocation allocation, std::vector<StepProfile> profiles, int workers, int units_per_worker)
    : allocation_(allocation),
      profiles_(std::move(profiles)),
      units_per_worker_(units_per_worker),
      costs_(profiles_.size(), forecast::Ewma(1.0 / (16 + workers))),
      shares_(profiles_.size(), forecast::Ewma(1.0 / (16 + workers), 1)),
      longest_(profiles_.size()),
      checks_(profiles_.size()) {}

void Allocator::observe(size_t step, Seconds took, int concurrency) {
  costs_[step].add(took.count());
  longest_[step] = std::max(longest_[step], took);
  checks_[step].observe(took, concurrency);
}

std::optional<double> Allocator::ceiling(size_t step) const {
  return allocation_ == Allocation::kAdaptive ? checks_[step].ceiling() : std::nullopt;
}

std::vector<int> Allocator::allocate(int workers, const ItemQueues& queues, bool more) const {
  const int units = workers * units_per_worker_;
  return allocation_ == Allocation::kFixed ? quotas(units) : Round(*this, workers, queues, more).divide(units);
}

std::vector<int> Allocator::quotas(int units) const {
  std::vector<int> held(profiles_.size(), 1);
  for (units -= std::ssize(held); units > 0 && !held.empty(); --units) {
    size_t slowest = 0;
    for (size_t step = 1; step < held.size(); ++step) {
      if (profiles_[step].expected / held[step] > profiles_[slowest].expected / held[slowest]) slowest = step;
    }
    ++held[slowest];
  }
  return held;
}

}  // namespace saccade::pipeline
