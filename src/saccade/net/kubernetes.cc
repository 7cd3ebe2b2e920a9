#include "saccade/net/kubernetes.h"

#include "saccade/base/base64.h"
#include "saccade/base/config/yaml_field.h"
#include "saccade/base/text.h"
#include "saccade/net/address.h"

namespace saccade::net {
namespace {

constexpr size_t kLargestCredential = 4'000'000;

/// The `part` of the entry with this name in one of a kubeconfig's lists.
config::Field named_entry(const config::Field& list, const config::Field& name, std::string_view part) {
  for (const config::Field& entry : list.items()) {
    if (entry["name"].text() == name.text()) return entry.required(part);
  }
  name.fail(std::format("is not among the {}", list.name()));
}

/// Given in place, or as a file.
std::string credential(const config::Field& holder, const std::string& key, const Path& folder) {
  if (const config::Field data = holder[key + "-data"]) return data.blamed([&] { return from_base64(data.text()); });
  return holder[key] ? read_file(folder / holder[key].text(), kLargestCredential) : "";
}

}  // namespace

Kubernetes::Kubernetes(Path kubeconfig, std::string space) : space_(std::move(space)) {
  if (kubeconfig.empty()) kubeconfig = split(environment("KUBECONFIG").value_or(""), ":").front();
  const std::optional<std::string> host = environment("KUBERNETES_SERVICE_HOST");
  if (kubeconfig.empty() && host) {
    const Path account =
        environment("SACCADE_SERVICE_ACCOUNT").value_or("/var/run/secrets/kubernetes.io/serviceaccount");
    server_ =
        "https://" + Address{*host, Address::parse(environment("KUBERNETES_SERVICE_PORT").value_or("443")).port}.text();
    token_file_ = account / "token";
    certificates_.authority = read_file(account / "ca.crt", kLargestCredential);
    if (space_.empty()) space_ = trim(read_file(account / "namespace", kLargestCredential));
  } else {
    read_kubeconfig(kubeconfig.empty() ? Path(environment("HOME").value_or("")) / ".kube/config" : kubeconfig);
  }
}

void Kubernetes::read_kubeconfig(const Path& file) try {
  const config::Field root = config::Field::parse(read_file(file, kLargestCredential));
  const config::Field context = named_entry(root["contexts"], root.required("current-context"), "context");
  const config::Field cluster = named_entry(root["clusters"], context.required("cluster"), "cluster");
  const config::Field user = named_entry(root["users"], context.required("user"), "user");
  if (user["exec"] || user["auth-provider"])
    user.fail("logs in through another program, which Saccade does not run; use a token ('kubectl create token')");
  const Path folder = file.parent_path();
  server_ = cluster.required("server").text();
  if (server_.ends_with('/')) server_.pop_back();
  if (space_.empty()) space_ = context["namespace"].text("default");
  token_ = user["token"].text();
  if (user["tokenfile"]) token_file_ = folder / user["tokenfile"].text();
  certificates_ = {credential(cluster, "certificate-authority", folder), credential(user, "client-certificate", folder),
                   credential(user, "client-key", folder)};
} catch (const config::SettingsError& error) {
  throw Error("{}: line {}: {}", file.string(), error.line, error.what());
}

Answer Kubernetes::ask(const std::string& kind, const std::string& name, Call request) const {
  const char* const group = kind == "Job"                                  ? "apis/batch/v1"
                            : kind == "Deployment" || kind == "ReplicaSet" ? "apis/apps/v1"
                                                                           : "api/v1";
  request.url = std::format("{}/{}/namespaces/{}/{}s{}{}", server_, group, escaped(space_, '%', "-"), lower(kind),
                            name.empty() ? "" : "/", escaped(name, '%', "-."));
  request.token = token_file_.empty() ? token_ : std::string(trim(read_file(token_file_, kLargestCredential)));
  request.certificates = certificates_;
  request.timeout = 15s;
  Answer answer = call(request);
  constexpr int kNotFound = 404;
  if (!answer.ok() && (request.method != "DELETE" || answer.status != kNotFound))
    throw Error("Kubernetes: {}", answer.complaint());
  return answer;
}

Kubernetes::Json Kubernetes::apply(const Json& object) const {
  return ask(object.at("kind"), object.at("metadata").at("name"),
             {.method = "PATCH",
              .query = {{"fieldManager", "saccade"}, {"force", "true"}},
              .type = "application/apply-patch+yaml",
              .body = object.dump()})
      .json;
}

Kubernetes::Json Kubernetes::list(const std::string& kind, const std::string& label) const {
  return ask(kind, "", {.query = {{"labelSelector", label}}}).json.value("items", Json::array());
}

Kubernetes::Json Kubernetes::warnings_about(const Json& object) const {
  const std::string fields = "type=Warning,involvedObject.uid=" + object.at("metadata").at("uid").get<std::string>();
  return ask("Event", "", {.query = {{"fieldSelector", fields}}}).json.value("items", Json::array());
}

void Kubernetes::remove(const std::string& kind, const std::string& name) const {
  (void)ask(kind, name, {.method = "DELETE", .body = R"({"propagationPolicy": "Background"})"});
}

bool is_label(std::string_view name) {
  constexpr size_t kLongest = 30;
  return !name.empty() && name.size() <= kLongest && escaped(name, '%', "-") == lower(name) && lower(name) == name &&
         !name.starts_with('-') && !name.ends_with('-');
}

}  // namespace saccade::net
