#pragma once

#include <condition_variable>
#include <functional>
#include <thread>

#include "saccade/net/pods.h"

namespace saccade::fleet {

/// Keeps one owner's Deployments as desired: makes them, undoes others' changes to them, and removes any more that the
/// owner has. All are removed when it is destroyed. For any thread.
class PodReconciler {
 public:
  struct Options {
    std::string owner;
    net::PodSite site;
    bool services = false;  ///< Each Deployment also gets a Service, whose address its pod is given with --advertise.
    std::function<void(const std::string&)> warn = [](const std::string&) {};  ///< Gets each new problem.
  };

  /// Throws if the cluster cannot be reached.
  PodReconciler(net::Kubernetes cluster, Options options);

  /// Returns at once. Each pod is given the owner.
  void set_desired(std::vector<net::Pod> desired);
  /// Why the API fails or a pod cannot start. Usually empty.
  [[nodiscard]] std::string problem() const;

 private:
  struct Applied {
    net::Pod pod;
    int64_t generation = -1;  ///< A Deployment's rises whenever anyone changes what it asks for.
  };

  void reconcile(const std::vector<net::Pod>& desired);
  void run(const std::stop_token& stop);

  net::Kubernetes cluster_;
  Options options_;
  std::map<std::string, Applied> applied_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<net::Pod> desired_;
  std::string problem_;
  std::jthread thread_;
};

}  // namespace saccade::fleet
