#include "saccade/fleet/pod_reconciler.h"

#include "saccade/base/time.h"

namespace saccade::fleet {

PodReconciler::PodReconciler(net::Kubernetes cluster, Options options)
    : cluster_(std::move(cluster)), options_(std::move(options)) {
  (void)cluster_.list("Deployment", net::owned_by(options_.owner));
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void PodReconciler::set_desired(std::vector<net::Pod> desired) {
  const std::scoped_lock lock(mutex_);
  if (desired != desired_) changed_.notify_all();
  desired_ = std::move(desired);
}

std::string PodReconciler::problem() const {
  const std::scoped_lock lock(mutex_);
  return problem_;
}

void PodReconciler::reconcile(const std::vector<net::Pod>& desired) {
  std::set<std::string> names;
  for (const net::Pod& pod : desired) names.insert(pod.name);
  std::erase_if(applied_, [&](const auto& entry) { return !names.contains(entry.first); });
  std::map<std::string, int64_t> deployments = net::prune(cluster_, options_.owner, "Deployment", names), services;
  if (options_.services) services = net::prune(cluster_, options_.owner, "Service", names);

  for (const net::Pod& wanted : desired) {
    net::Pod pod = wanted;
    pod.owner = options_.owner;
    Applied& applied = applied_[pod.name];
    const bool intact =
        deployments[pod.name] == applied.generation && (!options_.services || services.contains(pod.name));
    if (intact && wanted == applied.pod) continue;
    if (options_.services) pod.arguments.insert(pod.arguments.end(), {"--advertise", net::expose(cluster_, pod)});
    applied = {wanted, cluster_.apply(net::deployment_of(pod, options_.site)).at("metadata").at("generation")};
  }
}

void PodReconciler::run(const std::stop_token& stop) {
  constexpr auto kResyncPeriod = 3s;  // others' changes and pods' problems are found only by asking the API
  std::vector<net::Pod> desired;
  for (bool last = false; !last;) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, kResyncPeriod, [&] { return desired_ != desired; });
    last = stop.stop_requested();
    desired = last ? std::vector<net::Pod>() : desired_;
    lock.unlock();
    std::string problem;
    try {
      reconcile(desired);
      if (!last) problem = net::deployment_problem(cluster_, options_.owner);
    } catch (const std::exception& error) {
      problem = error.what();
    }
    lock.lock();
    if (std::exchange(problem_, problem) != problem && !problem.empty()) options_.warn(problem);
  }
}

}  // namespace saccade::fleet
