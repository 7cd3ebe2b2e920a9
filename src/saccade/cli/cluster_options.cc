#include "saccade/cli/options.h"

namespace saccade::cli {

void add_cluster_options(CLI::App& command, ClusterArguments& cluster, bool with_pods) {
  const auto add = adder(command);
  const auto check_name = [](const std::string& name) {
    return net::is_label(name) && std::isalpha(name.front()) != 0
               ? ""
               : std::string(net::kLabelRule) + " and a letter first";
  };
  add(kOnKubernetes, "--kubeconfig", cluster.kubeconfig, "FILE",
      "The cluster's credentials [$KUBECONFIG, the pod's account, or ~/.kube/config]");
  add(kOnKubernetes, "--namespace", cluster.space, "NAME", "The namespace to work in [that of the kubeconfig]");
  add(kOnKubernetes, "--name", cluster.name, "NAME", "The prefix of the Kubernetes objects' names")
      ->check(CLI::Validator(check_name, ""));
  if (!with_pods) return;
  add(kOnKubernetes, "--image", cluster.site.image, "IMAGE", "The pods' image, built from Saccade's Containerfile");
  add(kOnKubernetes, "--claim", cluster.site.claim, "NAME",
      "A volume claim with the files, which every node can mount");
  add(kOnKubernetes, "--mount", cluster.site.mount, "FOLDER", "Where pods mount that volume [/data]");
}

}  // namespace saccade::cli
