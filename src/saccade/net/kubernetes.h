#pragma once

#include <vector>

#include "saccade/net/http_client.h"

namespace saccade::net {

/// One namespace of a cluster, through its API. It knows Deployments, ReplicaSets, Jobs, Services and Pods.
/// For any thread.
class Kubernetes {
 public:
  using Json = nlohmann::ordered_json;

  /// From the kubeconfig file; without one, from $KUBECONFIG, the pod's service account or ~/.kube/config.
  /// An empty `space` means the namespace that those name.
  Kubernetes(Path kubeconfig, std::string space);

  // These throw what the API answers.
  /// Creates the object or makes it match, by server-side apply. Gives it as stored.
  Json apply(const Json& object) const;
  /// Those with a label, "KEY=VALUE" or "KEY".
  [[nodiscard]] Json list(const std::string& kind, const std::string& label) const;
  /// The Events of that type, oldest first.
  [[nodiscard]] Json warnings_about(const Json& object) const;
  /// With its pods. It need not exist.
  void remove(const std::string& kind, const std::string& name) const;

 private:
  void read_kubeconfig(const Path& file);
  [[nodiscard]] Answer ask(const std::string& kind, const std::string& name, Call request) const;

  std::string server_, space_, token_;
  Path token_file_;  ///< Read for each call, since it is replaced every hour.
  Certificates certificates_;
};

/// Whether it can be part of an object's name: up to 30 lower-case letters, digits and '-', with no '-' at an end.
bool is_label(std::string_view name);
inline constexpr const char* kLabelRule =
    "a name has up to 30 lower-case letters, digits and '-', with no '-' at an end";

}  // namespace saccade::net
