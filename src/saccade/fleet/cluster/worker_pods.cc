#include "saccade/fleet/cluster/worker_pods.h"

namespace saccade::cluster {

WorkerPods::WorkerPods(net::Kubernetes cluster, const Options& options, const Context& context)
    : name_(options.name),
      clock_(*context.clock),
      dispatcher_(options.listen, options.key, context),
      reconciler_(std::move(cluster), {.owner = owner_, .site = options.site, .warn = options.warn}) {}

net::Pod WorkerPods::pod_of(const std::string& signature, int replicas) const {
  return {.name = std::format("{}-step-{}", name_, sha256(signature).substr(0, 8)),
          .arguments = {"pipeline", "work", "--coordinator", dispatcher_.address().text(), "--step",
                        net::literal(signature)},
          .needs_key = true,
          .replicas = replicas};
}

void WorkerPods::allot(const pipeline::PlanStep& step, double workers) {
  constexpr Seconds kScaleDownDelay = 30s;  // about what a pod takes to start again
  const std::scoped_lock lock(mutex_);
  const Seconds now = clock_.now();
  StepScale& scale = steps_[step.signature];
  scale.name = step.name;
  const int asked = std::max<int>(std::lround(workers), dispatcher_.has_tasks(step.signature) ? 1 : 0);
  // Older and smaller asks are dropped, so the first that is left is the largest.
  std::erase_if(scale.asked, [&](const auto& old) { return old.first < now - kScaleDownDelay || old.second <= asked; });
  scale.asked.emplace_back(now, asked);
  const int replicas = scale.asked.front().second;
  if (std::exchange(scale.replicas, replicas) == replicas) return;
  scale.most = std::max(scale.most, replicas);

  std::vector<net::Pod> desired;
  for (const auto& [signature, each] : steps_) {
    if (each.most > 0) desired.push_back(pod_of(signature, each.replicas));
  }
  reconciler_.set_desired(std::move(desired));
}

std::string WorkerPods::call(const pipeline::PlanStep& step, const std::string& task) {
  constexpr Seconds kFirstWorkerTimeout = 5min;  // the image may have to be pulled
  allot(step, 1);
  if (std::optional<std::string> reply = dispatcher_.call(step.signature, task, kFirstWorkerTimeout))
    return std::move(*reply);
  const std::string problem = reconciler_.problem();
  throw operators::Unavailable(
      "no worker has started; {}",
      problem.empty() ? "see 'kubectl describe pods -l " + net::owned_by(owner_) + "'" : problem);
}

std::map<std::string, int> WorkerPods::most_replicas() {
  const std::scoped_lock lock(mutex_);
  std::map<std::string, int> most;
  for (const auto& [signature, scale] : steps_) {
    if (scale.most > 0) most[scale.name] = scale.most;
  }
  return most;
}

}  // namespace saccade::cluster
