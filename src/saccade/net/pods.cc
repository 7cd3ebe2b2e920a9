#include "saccade/net/pods.h"

#include <format>

#include "saccade/net/address.h"
#include "saccade/net/mesh.h"

namespace saccade::net {
namespace {

using Object = Kubernetes::Json;

Object selector_of(const Pod& pod) { return {{"saccade/name", pod.name}}; }

Object labels_of(const Pod& pod) {
  return {{"app.kubernetes.io/managed-by", "saccade"}, {kOwnerLabel, pod.owner}, {"saccade/name", pod.name}};
}

Object object_of(const char* version, const char* kind, const Pod& pod, Object spec) {
  return {{"apiVersion", version},
          {"kind", kind},
          {"metadata", {{"name", pod.name}, {"labels", labels_of(pod)}}},
          {"spec", std::move(spec)}};
}

Object field_variable(const char* name, const char* field) {
  return {{"name", name}, {"valueFrom", {{"fieldRef", {{"fieldPath", field}}}}}};
}

Object container_of(const Pod& pod, const PodSite& site) {
  Object container{{"name", "saccade"},
                   {"image", site.image},
                   {"imagePullPolicy", "IfNotPresent"},
                   {"command", Object::array({"saccade"})},
                   {"args", pod.arguments},
                   {"workingDir", "/scratch"},
                   {"resources", {{"requests", {{"cpu", pod.cpu_request}}}}},
                   {"securityContext",
                    {{"allowPrivilegeEscalation", false},
                     {"readOnlyRootFilesystem", true},
                     {"capabilities", {{"drop", Object::array({"ALL"})}}}}}};
  Object& variables = container["env"] = Object::array({field_variable("POD_IP", "status.podIP")});
  variables.push_back({{"name", "TMPDIR"}, {"value", "/scratch"}});
  variables.push_back(
      {{"name", "XDG_CACHE_HOME"}, {"value", site.claim.empty() ? "/scratch" : literal(site.mount) + "/.cache"}});
  const auto add_secret = [&](const char* name, const char* key) {
    variables.push_back({{"name", name}, {"valueFrom", {{"secretKeyRef", {{"name", site.secret}, {"key", key}}}}}});
  };
  if (pod.needs_token) add_secret("SACCADE_TOKEN", "library-token");
  if (pod.needs_key) add_secret(Mesh::kKeyVariable, "fleet-key");
  if (!pod.cpu_limit.empty()) container["resources"]["limits"]["cpu"] = pod.cpu_limit;
  if (pod.port != 0) container["readinessProbe"] = {{"tcpSocket", {{"port", pod.port}}}, {"periodSeconds", 1}};
  container["volumeMounts"].push_back({{"name", "scratch"}, {"mountPath", "/scratch"}});
  if (!site.claim.empty()) container["volumeMounts"].push_back({{"name", "data"}, {"mountPath", site.mount}});
  return container;
}

// There is no fsGroup: with it, the kubelet would change the group and mode of every file on the user's claim.
Object template_of(const Pod& pod, const PodSite& site) {
  constexpr int kUser = 10001;
  Object spec{{"containers", Object::array({container_of(pod, site)})},
              {"nodeSelector", pod.node_labels},
              {"automountServiceAccountToken", !pod.account.empty()},
              {"enableServiceLinks", false},
              {"terminationGracePeriodSeconds", 5},
              {"securityContext",
               {{"runAsNonRoot", true},
                {"runAsUser", kUser},
                {"runAsGroup", kUser},
                {"seccompProfile", {{"type", "RuntimeDefault"}}}}}};
  if (!pod.account.empty()) spec["serviceAccountName"] = pod.account;
  spec["volumes"].push_back({{"name", "scratch"}, {"emptyDir", Object::object()}});
  if (!site.claim.empty())
    spec["volumes"].push_back({{"name", "data"}, {"persistentVolumeClaim", {{"claimName", site.claim}}}});
  return {{"metadata", {{"labels", labels_of(pod)}}}, {"spec", std::move(spec)}};
}

/// An empty list where the status has none.
Object status_list(const Object& object, const char* name) {
  return object.value(Object::json_pointer("/status") / name, Object::array());
}

/// `cause` is a condition, a container's state or an Event.
std::string problem_text(const Object& object, const Object& cause) {
  const std::string message = cause.value("message", "");
  return std::format("{} cannot start: {}{}{}", object.at("metadata").value("name", ""), cause.value("reason", ""),
                     message.empty() ? "" : ": ", message);
}

}  // namespace

std::string literal(std::string_view argument) {
  std::string text;
  for (const char each : argument) text.append(each == '$' ? 2 : 1, each);
  return text;
}

Object deployment_of(const Pod& pod, const PodSite& site) {
  return object_of("apps/v1", "Deployment", pod,
                   {{"replicas", pod.replicas},
                    {"strategy", {{"type", "Recreate"}}},
                    {"selector", {{"matchLabels", selector_of(pod)}}},
                    {"template", template_of(pod, site)}});
}

Object service_of(const Pod& pod) {
  return object_of("v1", "Service", pod,
                   {{"selector", selector_of(pod)}, {"ports", Object::array({{{"port", pod.port}}})}});
}

Object indexed_job_of(const Pod& pod, const PodSite& site, int count) {
  Object pods = template_of(pod, site);
  pods["spec"]["restartPolicy"] = "Never";
  pods["spec"]["containers"][0]["env"].push_back(
      field_variable("INDEX", "metadata.annotations['batch.kubernetes.io/job-completion-index']"));
  return object_of("batch/v1", "Job", pod,
                   {{"completionMode", "Indexed"},
                    {"completions", count},
                    {"parallelism", count},
                    {"backoffLimitPerIndex", 1},
                    {"podReplacementPolicy", "Failed"},  // never beside one that is still ending
                    {"template", std::move(pods)}});
}

std::string expose(const Kubernetes& cluster, const Pod& pod) {
  return Address{cluster.apply(service_of(pod)).at("spec").at("clusterIP"), pod.port}.text();
}

std::map<std::string, int64_t> prune(const Kubernetes& cluster, const std::string& owner, const std::string& kind,
                                     const std::set<std::string>& kept) {
  std::map<std::string, int64_t> generations;
  for (const Object& object : cluster.list(kind, owned_by(owner))) {
    const std::string name = object.at("metadata").at("name");
    generations[name] = object.at("metadata").value("generation", int64_t{0});
    if (!kept.contains(name)) cluster.remove(kind, name);
  }
  return generations;
}

std::string phase_of(const Object& pod) { return pod.value(Object::json_pointer("/status/phase"), "Pending"); }

bool has_ended(const Object& pod) { return phase_of(pod) == "Succeeded" || phase_of(pod) == "Failed"; }

std::optional<StartProblem> start_problem(const Object& pod) {
  if (has_ended(pod) || pod.at("metadata").contains("deletionTimestamp")) return std::nullopt;
  for (const auto& condition : status_list(pod, "conditions")) {
    if (condition.value("type", "") != "PodScheduled" || condition.value("status", "") != "False") continue;
    // Nodes may be freed or added, but a claim does not appear by itself.
    return StartProblem{problem_text(pod, condition),
                        condition.value("message", "").find("not found") != std::string::npos};
  }
  for (const auto& container : status_list(pod, "containerStatuses")) {
    const auto waiting = container.value(Object::json_pointer("/state/waiting"), Object::object());
    const std::string reason = waiting.value("reason", "");
    if (!reason.empty() && reason != "ContainerCreating" && reason != "PodInitializing")
      return StartProblem{problem_text(pod, waiting), true};
  }
  return std::nullopt;
}

std::optional<StartProblem> warned_problem(const Kubernetes& cluster, const Object& object) {
  const Object events = cluster.warnings_about(object);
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
