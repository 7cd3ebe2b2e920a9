#pragma once

#include <functional>

#include "saccade/base/context.h"
#include "saccade/net/pods.h"

namespace saccade::cluster {

/// A library in shards, on a volume that all of a cluster's nodes can mount. Paths are as pods see them.
class ShardedLibrary {
 public:
  struct Options {
    std::string name;  ///< Begins its objects' names.
    Path folder;
    int shards = 1;
    net::PodSite site;
    std::function<void(const std::string&)> warn = [](const std::string&) {};  ///< Told what is being waited for.
  };
  /// The context must have a stop flag.
  ShardedLibrary(net::Kubernetes cluster, Options options, Context context)
      : cluster_(std::move(cluster)), options_(std::move(options)), context_(std::move(context)) {}

  // Each runs an Indexed Job with a pod for each shard, and waits for it. SQLite cannot be shared between machines,
  // so the shards' servers have ended before it starts. A Job whose pods cannot start is removed, with an error.
  void add(const std::vector<std::string>& paths);
  /// Each shard gets up to about `replicas` workers.
  void publish(const std::vector<std::string>& pipelines, int replicas);

  /// A server for each shard, and one that searches them all. Gives that one's address in the cluster.
  /// Throws while a Job runs.
  std::string serve();
  /// Removes its objects, and leaves its files. Gives how many there were.
  int stop();

 private:
  [[nodiscard]] std::string owner() const { return "library-" + options_.name; }
  [[nodiscard]] std::string shard_folder(const std::string& index) const;
  void refuse_beside_job() const;
  /// Names something of a removed Deployment or Job that may still open a shard. Empty if there is nothing.
  [[nodiscard]] std::string leftover() const;
  void await_leftovers() const;
  void run_job(net::Pod pod, std::string_view stage);
  void await_job(const std::string& name, std::string_view stage);

  net::Kubernetes cluster_;
  Options options_;
  Context context_;
};

}  // namespace saccade::cluster
