#include "saccade/net/pods.h"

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

}  // namespace

std::string literal(std::string_view argument) {
  std::string text;
  for (const char each : argument) text.append(each == '$' ? 2 : 1, each);
  return text;
}

Object deployment_of(const Pod& pod, const PodSite& site, int replicas) {
  return object_of("apps/v1", "Deployment", pod,
                   {{"replicas", replicas},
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

int remove_all(const Kubernetes& cluster, const std::string& owner, const std::vector<std::string>& kinds,
               const std::set<std::string>& spared) {
  int removed = 0;
  for (const std::string& kind : kinds) {
    for (const Object& object : cluster.list(kind, owned_by(owner))) {
      if (spared.contains(object.at("metadata").at("name"))) continue;
      cluster.remove(kind, object.at("metadata").at("name"));
      ++removed;
    }
  }
  return removed;
}

}  // namespace saccade::net
