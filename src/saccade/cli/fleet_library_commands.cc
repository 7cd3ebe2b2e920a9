#include "saccade/cli/console.h"
#include "saccade/cli/fleet_commands.h"
#include "saccade/cli/library_text.h"
#include "saccade/fleet/cluster/sharded_library.h"

namespace saccade::cli {
namespace {

std::string on_volume(const FleetArguments& arguments, const std::string& path) {
  return (Path(arguments.library.cluster.site.mount) / path).lexically_normal();
}

cluster::ShardedLibrary sharded_library(const FleetArguments& arguments, ProgressBar& bar) {
  const FleetArguments::Library& given = arguments.library;
  return {given.cluster.connect(),
          {given.cluster.name, on_volume(arguments, given.folder), given.shards, given.cluster.site, log_line},
          bar.context(1)};
}

void print_job_done(const FleetArguments& arguments, const char* job, bool json) {
  const FleetArguments::Library& given = arguments.library;
  print({{{"shards", given.shards}},
         std::format("Done for {}. 'kubectl logs -l saccade/name={}-{}' has their reports.\n",
                     count_text(given.shards, "shard"), given.cluster.name, job)},
        json);
}

}  // namespace

void add_on_cluster(const FleetArguments& arguments, bool json) {
  std::vector<std::string> paths = arguments.library.paths;
  for (std::string& path : paths) path = on_volume(arguments, path);
  ProgressBar bar;
  sharded_library(arguments, bar).add(paths);
  bar.clear();
  print_job_done(arguments, "add", json);
}

void publish_on_cluster(const FleetArguments& arguments, bool json) {
  std::vector<std::string> pipelines = arguments.library.pipelines;
  for (std::string& name : pipelines)
    name = name.find_first_of("./") != std::string::npos ? on_volume(arguments, name) : name;
  ProgressBar bar;
  sharded_library(arguments, bar).publish(pipelines, arguments.library.replicas);
  bar.clear();
  print_job_done(arguments, "publish", json);
}

void serve_on_cluster(const FleetArguments& arguments, bool json) {
  ProgressBar bar;
  const std::string url = "http://" + sharded_library(arguments, bar).serve();
  print({{{"url", url}},
         std::format("In the cluster, the search is at {}. From here:\n  kubectl port-forward service/{} 8750 &\n"
                     "  SACCADE_TOKEN=... saccade search http://127.0.0.1:8750 clip.mp4\n",
                     url, arguments.library.cluster.name)},
        json);
}

void stop_on_cluster(const FleetArguments& arguments, bool json) {
  ProgressBar bar;
  const int removed = sharded_library(arguments, bar).stop();
  print({{{"removed", removed}}, std::format("Removed {}\n", count_text(removed, "object"))}, json);
}

}  // namespace saccade::cli
