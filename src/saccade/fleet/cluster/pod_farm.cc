#include "saccade/fleet/cluster/pod_farm.h"

#include "saccade/base/clock.h"
#include "saccade/net/pod_status.h"

namespace saccade::cluster {

PodFarm::PodFarm(net::Kubernetes cluster, Options options)
    : cluster_(std::move(cluster)), options_(std::move(options)) {
  net::remove_all(cluster_, owner_, {"Deployment"});
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void PodFarm::allot(const pipeline::PlanStep& step, double workers) {
  const std::scoped_lock lock(mutex_);
  Crew& crew = crews_[step.signature];
  crew.name = step.name;
  crew.asked.emplace_back(real_clock().now(), std::max<int>(std::lround(workers), crew.calls > 0 ? 1 : 0));
}

std::string PodFarm::call(const pipeline::PlanStep& step, const std::string& errand) {
  constexpr Seconds kPatience = 5min;  // the image may have to be pulled
  const auto count_call = [&](int change) {
    const std::scoped_lock lock(mutex_);
    crews_[step.signature].calls += change;
  };
  count_call(1);
  const std::shared_ptr<void> counted(nullptr, [&](void*) { count_call(-1); });
  allot(step, 1);
  if (std::optional<std::string> reply = dispatcher_.call(step.signature, errand, kPatience, options_.stop))
    return std::move(*reply);
  const std::scoped_lock lock(mutex_);
  throw operators::Unavailable(
      "no worker has started; {}",
      problem_.empty() ? "see 'kubectl describe pods -l " + net::owned_by(owner_) + "'" : problem_);
}

std::map<std::string, int> PodFarm::most_replicas() {
  const std::scoped_lock lock(mutex_);
  std::map<std::string, int> most;
  for (const auto& [signature, crew] : crews_) {
    if (crew.most > 0) most[crew.name] = crew.most;
  }
  return most;
}

void PodFarm::scale() {
  constexpr Seconds kLingering = 30s;
  std::map<std::string, int> changes;
  std::unique_lock lock(mutex_);
  for (auto& [signature, crew] : crews_) {
    while (!crew.asked.empty() && crew.asked.front().first < real_clock().now() - kLingering) crew.asked.pop_front();
    int wanted = crew.calls > 0 ? 1 : 0;
    for (const auto& [time, replicas] : crew.asked) wanted = std::max(wanted, replicas);
    if (wanted != crew.replicas) changes[signature] = wanted;
  }
  lock.unlock();
  for (const auto& [signature, replicas] : changes) {
    const net::Pod pod{.name = std::format("{}-step-{}", options_.name, sha256(signature).substr(0, 8)),
                       .owner = owner_,
                       .arguments = {"pipeline", "work", "--coordinator", dispatcher_.address().text(), "--step",
                                     net::literal(signature)},
                       .needs_key = true};
    cluster_.apply(net::deployment_of(pod, options_.site, replicas));
    const std::scoped_lock again(mutex_);
    crews_[signature].replicas = replicas;
    crews_[signature].most = std::max(crews_[signature].most, replicas);
  }
}

void PodFarm::run(const std::stop_token& stop) {
  constexpr Seconds kBetweenChecks = 3s;
  const auto report = [&](const std::string& problem) {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(problem_, problem) != problem && !problem.empty()) options_.warn(problem);
  };
  Seconds checked = real_clock().now();
  for (bool last = false; !last; std::this_thread::sleep_for(kHeartbeat)) try {
      last = stop.stop_requested();
      if (last) {
        net::remove_all(cluster_, owner_, {"Deployment"});
        continue;
      }
      scale();
      if (real_clock().now() - checked < kBetweenChecks) continue;
      checked = real_clock().now();
      report(net::deployment_problem(cluster_, owner_));
    } catch (const std::exception& error) {
      report(error.what());
    }
}

}  // namespace saccade::cluster
