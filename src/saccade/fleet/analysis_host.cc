#include "saccade/fleet/analysis_host.h"

#include <ranges>

#include "saccade/base/cpu_limit.h"
#include "saccade/base/thread_budget.h"

namespace saccade::fleet {

AnalysisHost::~AnalysisHost() {
  for (const auto& worker : workers_ | std::views::values) worker->stop();
}

void AnalysisHost::apply(const Assignment& assignment) {
  constexpr size_t kMostIdleModels = 64;  // cameras go through many sizes of input
  const int threads = std::clamp(assignment.cores, 1, usable_cpus());
  cores_ = std::min<double>(threads, cpu_limit().value_or(threads));
  if (!service_ && !assignment.analyses.empty()) {
    service_ = std::make_shared<inference::InferenceService>(
        inference::ServiceOptions{.workers = threads, .most_idle_models = kMostIdleModels});
    helpers_ = std::make_shared<HelperPool>(service_, assignment.hand_over);
  }
  if (helpers_)
    helpers_->connect(key_, assignment.analyses.empty() ? decltype(assignment.neighbours)() : assignment.neighbours);

  runtime_.early_exit = assignment.early_exit;
  auto former = std::exchange(workers_, {});
  for (const AnalysisOrder& order : assignment.analyses) {
    std::unique_ptr<AnalysisWorker>& worker = workers_[order.id];
    if (const auto same = former.find(order.id); same != former.end() && same->second->order().work == order.work)
      worker = std::move(former.extract(same).mapped());
    if (!worker) {
      worker = std::make_unique<AnalysisWorker>(
          order, inference::DetectorOptions{.runtime = runtime_,
                                            .inference = inference::InferenceClient(service_, nullptr, helpers_)});
    }
    worker->set_subscribers(order.subscribers);
  }
  for (auto& worker : former | std::views::values) stopping_.emplace_back(std::move(worker))->stop();
}

void AnalysisHost::take_results(const std::function<void(const AnalysisOrder&, Result)>& take) {
  for (const auto& worker : workers_ | std::views::values) {
    for (Result& result : worker->take_results()) take(worker->order(), std::move(result));
  }
}

void AnalysisHost::add_to(Report& report) {
  std::erase_if(stopping_, [](const auto& worker) { return worker->stop(); });
  for (const auto& worker : workers_ | std::views::values) report.stages.push_back(worker->take_report());
  if (const Seconds period = real_clock().now() - measured_; period > kHeartbeatPeriod / 2) {
    const Seconds used = cpu_time() - cpu_;
    const double busy = std::min(used / period / cores_, 1.0);
    measured_ += period;
    cpu_ += used;
    busy_.add(busy);
    if (helpers_) helpers_->observe_load(busy, period);
  }
  report.busy = busy_.value();
  if (!helpers_) return;
  report.excess = helpers_->excess();
  for (const HelperPool::HelperStatus& helper : helpers_->status())
    report.handed_over[helper.name] = {helper.pictures, helper.features, helper.taken_back, helper.sent_bytes};
}

}  // namespace saccade::fleet
