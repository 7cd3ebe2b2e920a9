#pragma once

#include <optional>
#include <set>

#include "saccade/net/kubernetes.h"

// The Kubernetes objects in which Saccade runs itself, and what the API says of pods that do not run.
namespace saccade::net {

/// Where the image and the cluster's secrets are.
struct PodSite {
  std::string image;
  std::string secret = "saccade";  ///< With the keys "library-token" and "fleet-key".
  std::string claim;               ///< A volume claim that all pods can mount, or none. It also holds their models.
  std::string mount = "/data";
};

/// It runs without root or a writable root, and has its own address in $(POD_IP).
struct Pod {
  std::string name;
  std::string owner;  ///< The value of the label kOwnerLabel, by which objects are found again.
  /// For `saccade`. $(NAME) stands for a variable, so users' text goes through literal().
  std::vector<std::string> arguments;
  std::map<std::string, std::string> node_labels;
  std::string cpu_request = "1", cpu_limit = "1";  ///< The limit may be empty.
  int port = 0;                                    ///< On which it is ready once it listens.
  std::string account;                             ///< Without one, it cannot use the API.
  bool needs_token = false, needs_key = false;
  int replicas = 1;  ///< In its Deployment.

  bool operator==(const Pod&) const = default;
};

inline constexpr const char* kOwnerLabel = "saccade/owner";
inline std::string owned_by(const std::string& owner) { return std::string(kOwnerLabel) + "=" + owner; }

std::string literal(std::string_view argument);

Kubernetes::Json deployment_of(const Pod& pod, const PodSite& site);
Kubernetes::Json service_of(const Pod& pod);
/// Each pod has its number, from 0, in $(INDEX).
Kubernetes::Json indexed_job_of(const Pod& pod, const PodSite& site, int count);

/// Makes the pod's Service, and gives its address in the cluster.
std::string expose(const Kubernetes& cluster, const Pod& pod);
/// Removes an owner's objects of one kind, but for those named. Gives the generation of each that there was, by name.
std::map<std::string, int64_t> prune(const Kubernetes& cluster, const std::string& owner, const std::string& kind,
                                     const std::set<std::string>& kept = {});

struct StartProblem {
  std::string text;      ///< Names the object, and gives Kubernetes' own cause.
  bool lasting = false;  ///< It will not pass by itself, as a lack of room or a slow download may.
};

/// Pending, Running, Succeeded, Failed or Unknown.
std::string phase_of(const Kubernetes::Json& pod);
/// Whether none of its containers runs or will run.
bool has_ended(const Kubernetes::Json& pod);

/// By its status alone. Nothing for a pod that runs, has ended, or is starting as usual.
std::optional<StartProblem> start_problem(const Kubernetes::Json& pod);
/// The latest warning about a Job or pod. Only that tells of a pod that may not be made, or a volume that will not
/// mount.
std::optional<StartProblem> warned_problem(const Kubernetes& cluster, const Kubernetes::Json& object);
/// The first problem of an owner's Deployments and their pods, or empty.
std::string deployment_problem(const Kubernetes& cluster, const std::string& owner);

}  // namespace saccade::net
