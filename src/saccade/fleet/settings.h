#pragma once

#include "saccade/fleet/agent.h"
#include "saccade/fleet/controller.h"
#include "saccade/inference/catalogue.h"
#include "saccade/net/pods.h"

namespace saccade::fleet {

struct ClusterSettings {
  Path kubeconfig;
  std::string space;
  std::string name = "saccade";  ///< Begins the names of its objects, so that fleets can share a namespace.
  std::string controller;        ///< Where pods reach it.
  net::PodSite site;
};

struct Tenant {
  std::string name, token;
  int most_requests = 20;  ///< At once.
  int most_priority = 0;
  std::set<std::string> cameras;  ///< None means all.

  [[nodiscard]] bool may_see(const std::string& camera) const { return cameras.empty() || cameras.contains(camera); }
};

/// docs/fleet.md describes them.
struct Settings {
  net::Address listen{.port = kControlPort};
  std::string key;
  Path database;
  Topology topology;
  std::vector<inference::Model> models;
  Policy policy;
  std::optional<ClusterSettings> cluster;
  std::vector<Tenant> tenants;
};

}  // namespace saccade::fleet
