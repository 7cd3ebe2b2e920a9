#include "saccade/fleet/launcher.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "saccade/net/mesh.h"

namespace saccade::fleet {
namespace {

std::vector<char*> c_strings(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

/// It ends with the calling thread, even if that is killed.
pid_t start_self(std::vector<std::string> arguments, std::vector<std::string> variables) {
  constexpr int kMostDescriptors = 4096;
  const std::vector<char*> argv = c_strings(arguments), envp = c_strings(variables);
  const pid_t child = fork();
  if (child != 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0);  // Ctrl-C is for the controller, which would start it again
  dup2(STDERR_FILENO, STDOUT_FILENO);
  for (int descriptor = STDERR_FILENO + 1; descriptor < kMostDescriptors; ++descriptor) close(descriptor);
  execve("/proc/self/exe", argv.data(), envp.data());
  _exit(1);
}

}  // namespace

AgentProcesses::AgentProcesses(const Topology& topology, net::Address controller, const std::string& key)
    : controller_(std::move(controller)), variables_{std::string(net::Mesh::kKeyVariable) + "=" + key} {
  if (controller_.is_wildcard()) controller_.host = "127.0.0.1";
  for (char** variable = environ; *variable != nullptr; ++variable) variables_.emplace_back(*variable);
  for (const Node& node : topology.nodes) {
    if (!node.remote) children_[node.name] = {};
  }
}

AgentProcesses::~AgentProcesses() {
  for (const auto& [name, child] : children_) {
    if (child.id > 0 && kill(child.id, SIGKILL) == 0) waitpid(child.id, nullptr, 0);
  }
}

void AgentProcesses::start_missing() {
  constexpr Seconds kRestartDelay = 5s;  // so that one which fails at once does not keep a core busy
  for (auto& [name, child] : children_) {
    if (child.id > 0 && waitpid(child.id, nullptr, WNOHANG) != 0) child.id = 0;
    if (child.id > 0 || real_clock().now() - child.started < kRestartDelay) continue;
    child = {start_self({"saccade", "fleet", "agent", name, "--controller", controller_.text()}, variables_),
             real_clock().now()};
  }
}

std::vector<net::Pod> agent_pods(const Controller& controller, const ClusterSettings& cluster) {
  const std::vector<Node>& nodes = controller.topology().nodes;
  std::vector<net::Pod> pods;
  const auto add = [&](std::string name, const Node& node, bool for_partition) {
    net::Pod pod{.arguments = {"fleet", "agent", name, "--controller", net::literal(cluster.controller), "--listen",
                               std::format("[$(POD_IP)]:{}", kAgentPort)},
                 .node_labels = {{"saccade/tier", name_of(node.tier)}},
                 .cpu_request = for_partition ? "1" : "100m",
                 .port = kAgentPort,
                 .needs_key = true};
    std::ranges::replace(name, '.', '-');
    pod.name = std::format("{}-{}-{}", cluster.name, for_partition ? "part" : "node", name);
    if (std::ranges::count(nodes, node.tier, &Node::tier) > 1) pod.node_labels["saccade/node"] = node.name;
    pods.push_back(std::move(pod));
  };
  for (const Node& node : nodes) add(node.name, node, false);
  for (const auto& [id, deployment] : controller.state().deployments) {
    if (deployment.state == Deployment::State::kWaiting) continue;
    for (size_t index = 0; const Partition& partition : deployment.placement.partitions)
      add(deployment.hosts[index++], nodes[partition.node], true);
  }
  return pods;
}

}  // namespace saccade::fleet
