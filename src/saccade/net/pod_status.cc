#include "saccade/net/pod_status.h"

#include <format>

#include "saccade/net/pods.h"

namespace saccade::net {
namespace {

/// An empty list where the status has none.
Kubernetes::Json status_list(const Kubernetes::Json& object, const char* name) {
  return object.value(Kubernetes::Json::json_pointer("/status") / name, Kubernetes::Json::array());
}

/// `cause` is a condition, a container's state or an Event.
std::string problem_text(const Kubernetes::Json& object, const Kubernetes::Json& cause) {
  const std::string message = cause.value("message", "");
  return std::format("{} cannot start: {}{}{}", object.at("metadata").value("name", ""), cause.value("reason", ""),
                     message.empty() ? "" : ": ", message);
}

}  // namespace

std::string phase_of(const Kubernetes::Json& pod) {
  return pod.value(Kubernetes::Json::json_pointer("/status/phase"), "Pending");
}

bool has_ended(const Kubernetes::Json& pod) { return phase_of(pod) == "Succeeded" || phase_of(pod) == "Failed"; }

std::optional<StartProblem> start_problem(const Kubernetes::Json& pod) {
  if (has_ended(pod) || pod.at("metadata").contains("deletionTimestamp")) return std::nullopt;
  for (const auto& condition : status_list(pod, "conditions")) {
    if (condition.value("type", "") != "PodScheduled" || condition.value("status", "") != "False") continue;
    // Nodes may be freed or added, but a claim does not appear by itself.
    return StartProblem{problem_text(pod, condition),
                        condition.value("message", "").find("not found") != std::string::npos};
  }
  for (const auto& container : status_list(pod, "containerStatuses")) {
    const auto waiting = container.value(Kubernetes::Json::json_pointer("/state/waiting"), Kubernetes::Json::object());
    const std::string reason = waiting.value("reason", "");
    if (!reason.empty() && reason != "ContainerCreating" && reason != "PodInitializing")
      return StartProblem{problem_text(pod, waiting), true};
  }
  return std::nullopt;
}

std::optional<StartProblem> warned_problem(const Kubernetes& cluster, const Kubernetes::Json& object) {
  const Kubernetes::Json events = cluster.warnings_about(object);
  if (events.empty()) return std::nullopt;
  return StartProblem{problem_text(object, events.back()), events.back().value("reason", "") == "FailedCreate"};
}

std::string deployment_problem(const Kubernetes& cluster, const std::string& owner) {
  for (const auto& deployment : cluster.list("Deployment", owned_by(owner))) {
    for (const auto& condition : status_list(deployment, "conditions")) {
      if (condition.value("type", "") == "ReplicaFailure" && condition.value("status", "") == "True")
        return problem_text(deployment, condition);
    }
  }
  for (const auto& pod : cluster.list("Pod", owned_by(owner))) {
    if (const std::optional<StartProblem> problem = start_problem(pod)) return problem->text;
  }
  return "";
}

}  // namespace saccade::net
