#pragma once

#include <optional>

#include "saccade/net/kubernetes.h"

// What the API says of pods that do not run.
namespace saccade::net {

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
