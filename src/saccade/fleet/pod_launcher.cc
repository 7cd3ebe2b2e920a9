#include <condition_variable>

#include "saccade/fleet/launcher.h"
#include "saccade/net/pod_status.h"

namespace saccade::fleet {
namespace {

class PodLauncher final : public Launcher {
 public:
  PodLauncher(const Topology& topology, const ClusterSettings& settings)
      : nodes_(topology.nodes), settings_(settings), cluster_(settings.kubeconfig, settings.space) {
    (void)cluster_.list("Deployment", net::owned_by(owner_));
    thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
  }

  void keep(const Hosts& hosts) override {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(wanted_, hosts) != hosts) changed_.notify_all();
  }

  [[nodiscard]] std::string problem() const override {
    const std::scoped_lock lock(mutex_);
    return problem_;
  }

 private:
  void run(const std::stop_token& stop) {
    constexpr auto kRound = 3s;
    Hosts hosts;
    for (bool last = false; !last;) {
      std::unique_lock lock(mutex_);
      changed_.wait_for(lock, stop, kRound, [&] { return wanted_ != hosts; });
      last = stop.stop_requested();
      hosts = last ? Hosts() : wanted_;
      lock.unlock();
      std::string problem;
      try {
        reconcile(hosts);
        if (!last) problem = net::deployment_problem(cluster_, owner_);
      } catch (const std::exception& error) {
        problem = error.what();
      }
      lock.lock();
      problem_ = problem;
    }
  }

  [[nodiscard]] net::Pod pod_of(std::string name, const Host& host) const {
    const Node& node = nodes_[host.node];
    net::Pod pod{.owner = owner_,
                 .arguments = {"fleet", "agent", name, "--controller", net::literal(settings_.controller), "--listen",
                               std::format("[$(POD_IP)]:{}", kAgentPort)},
                 .node_labels = {{"saccade/tier", name_of(node.tier)}},
                 .cpu_request = host.for_partition ? "1" : "100m",
                 .port = kAgentPort,
                 .needs_key = true};
    std::ranges::replace(name, '.', '-');
    pod.name = std::format("{}-{}-{}", settings_.name, host.for_partition ? "part" : "node", name);
    if (std::ranges::count(nodes_, node.tier, &Node::tier) > 1) pod.node_labels["saccade/node"] = node.name;
    return pod;
  }

  void reconcile(const Hosts& hosts) {
    std::map<std::string, net::Pod> pods;
    for (const auto& [name, host] : hosts) {
      net::Pod pod = pod_of(name, host);
      pods[pod.name] = pod;
    }
    // A Deployment's generation rises whenever anyone changes what it asks for.
    std::map<std::string, int> intact;
    for (const std::string kind : {"Deployment", "Service"}) {
      for (const auto& object : cluster_.list(kind, net::owned_by(owner_))) {
        const std::string name = object.at("metadata").at("name");
        if (!pods.contains(name)) cluster_.remove(kind, name);
        intact[name] += kind == "Service" || object.at("metadata").at("generation") == generations_[name] ? 1 : 0;
      }
    }
    std::erase_if(generations_, [&](const auto& entry) { return !pods.contains(entry.first); });
    for (auto& [name, pod] : pods) {
      if (intact[name] == 2) continue;
      pod.arguments.insert(pod.arguments.end(), {"--advertise", net::expose(cluster_, pod)});
      generations_[name] = cluster_.apply(net::deployment_of(pod, settings_.site)).at("metadata").at("generation");
    }
  }

  std::vector<Node> nodes_;
  ClusterSettings settings_;
  std::string owner_ = "fleet-" + settings_.name;
  net::Kubernetes cluster_;
  std::map<std::string, int64_t> generations_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Hosts wanted_;
  std::string problem_;
  std::jthread thread_;
};

}  // namespace

std::unique_ptr<Launcher> launch_pods(const Topology& topology, const ClusterSettings& cluster) {
  return std::make_unique<PodLauncher>(topology, cluster);
}

}  // namespace saccade::fleet
