#include "saccade/fleet/cluster/sharded_library.h"

#include "saccade/base/error.h"
#include "saccade/net/address.h"

namespace saccade::cluster {
namespace {

constexpr Seconds kPollPeriod = 0.5s;
constexpr Seconds kEndTimeout = 2min;    // a pod has 5 s to end, unless its node is lost
constexpr Seconds kStartTimeout = 5min;  // an image may have to be pulled, or a node added
constexpr Seconds kFaultTimeout = 20s;   // the kubelet tries a failed pull again after 10 s

bool job_has(const net::Kubernetes::Json& job, const char* condition) {
  return std::ranges::any_of(
      job.at("status").value("conditions", net::Kubernetes::Json::array()),
      [&](const auto& each) { return each.at("type") == condition && each.at("status") == "True"; });
}

/// Why a Job has no pod that runs. Nothing if it has one.
std::optional<net::StartProblem> stall_of(const net::Kubernetes& cluster, const net::Kubernetes::Json& job) {
  const std::string uid = job.at("metadata").at("uid");
  std::vector<net::Kubernetes::Json> waiting;
  for (const auto& pod : cluster.list("Pod", "batch.kubernetes.io/controller-uid=" + uid)) {
    if (net::phase_of(pod) == "Running") return std::nullopt;
    if (!net::has_ended(pod)) waiting.push_back(pod);
  }
  for (const auto& pod : waiting) {
    if (auto problem = net::start_problem(pod)) return problem;
  }
  return net::warned_problem(cluster, waiting.empty() ? job : waiting.front()).value_or(net::StartProblem());
}

}  // namespace

std::string ShardedLibrary::shard_folder(const std::string& index) const {
  return net::literal((options_.folder / "shard-").string()) + index;
}

void ShardedLibrary::add(const std::vector<std::string>& paths) {
  net::Pod pod{.name = options_.name + "-add",
               .arguments = {"add", "--shard", std::format("$(INDEX)/{}", options_.shards), "--threads", "1", "--",
                             shard_folder("$(INDEX)")}};
  std::ranges::transform(paths, std::back_inserter(pod.arguments), net::literal);
  run_job(std::move(pod), "Adding");
}

void ShardedLibrary::publish(const std::vector<std::string>& pipelines, int replicas) {
  const net::PodSite& site = options_.site;
  net::Pod pod{
      .name = options_.name + "-publish",
      .arguments = {"pipeline", "publish", "--threads", "1", "--replicas", std::to_string(replicas), "--image",
                    net::literal(site.image), "--claim", net::literal(site.claim), "--mount", net::literal(site.mount),
                    "--name", options_.name + "-$(INDEX)", "--listen", "[$(POD_IP)]:0", "--", shard_folder("$(INDEX)")},
      .cpu_request = "200m",
      .account = "saccade-library",
      .needs_key = true};
  std::ranges::transform(pipelines, std::back_inserter(pod.arguments), net::literal);
  run_job(std::move(pod), "Publishing");
}

void ShardedLibrary::refuse_beside_job() const {
  for (const auto& job : cluster_.list("Job", net::owned_by(owner()))) {
    if (!job_has(job, "Complete") && !job_has(job, "Failed"))
      throw Error("the Job {} is still running; wait for it, or end it with 'saccade fleet library stop'",
                  job.at("metadata").at("name").get<std::string>());
  }
}

// Removing a Deployment or Job only begins the end of its pods. A ReplicaSet could still start one.
std::string ShardedLibrary::leftover() const {
  std::set<std::string> deployed;
  for (const auto& deployment : cluster_.list("Deployment", net::owned_by(owner())))
    deployed.insert(deployment.at("metadata").at("name"));
  for (const std::string kind : {"ReplicaSet", "Pod"}) {
    for (const auto& object : cluster_.list(kind, net::owned_by(owner()))) {
      const auto& metadata = object.at("metadata");
      if (!net::has_ended(object) && !deployed.contains(metadata.at("labels").value("saccade/name", "")))
        return std::format("the {} {}", kind, metadata.value("name", ""));
    }
  }
  return "";
}

void ShardedLibrary::await_leftovers() const {
  const Seconds start = context_.clock->now();
  bool warned = false;
  for (std::string left; !(left = leftover()).empty();) {
    const Seconds waited = context_.clock->now() - start;
    if (waited > kEndTimeout)
      throw Error("{} has not ended, and may still hold its shard's database; see that its node is up", left);
    if (waited > kFaultTimeout && !std::exchange(warned, true)) options_.warn("waiting for " + left + " to end");
    if (!context_.stop->sleep(kPollPeriod)) throw Error("interrupted");
  }
}

void ShardedLibrary::run_job(net::Pod pod, std::string_view stage) {
  pod.owner = owner();
  refuse_beside_job();
  const int served = std::ssize(cluster_.list("Deployment", net::owned_by(owner()))) - 1;
  if (served > 0 && served != options_.shards)
    throw UsageError("{} is served in {} shards, not {}", options_.name, served, options_.shards);
  for (const char* kind : {"Job", "Deployment"}) net::prune(cluster_, owner(), kind);
  try {
    await_leftovers();
    cluster_.apply(net::indexed_job_of(pod, options_.site, options_.shards));
    await_job(pod.name, stage);
  } catch (const Error& error) {
    throw Error("{}{}", error.what(), served > 0 ? ". 'saccade fleet library serve' brings the search back" : "");
  }
  if (served > 0) serve();
}

void ShardedLibrary::await_job(const std::string& name, std::string_view stage) {
  // When a pod last ran, and when no lasting fault last showed.
  Seconds ran = context_.clock->now(), no_fault = ran;
  std::set<std::string> warned{""};
  do {
    const net::Kubernetes::Json jobs = cluster_.list("Job", "saccade/name=" + name);
    if (jobs.empty()) throw Error("the Job {} was removed", name);
    const auto& status = jobs.front().at("status");
    const int done = status.value("succeeded", 0);
    context_.report({stage, 1.0 * done / options_.shards, std::format("{} of {} shards", done, options_.shards)});
    if (job_has(jobs.front(), "Complete")) return;
    if (job_has(jobs.front(), "Failed"))
      throw Error("it failed for shard {}; 'kubectl logs -l saccade/name={}' says why",
                  status.value("failedIndexes", "?"), name);

    const std::optional<net::StartProblem> stall = stall_of(cluster_, jobs.front());
    const Seconds now = context_.clock->now();
    if (!stall) ran = now;
    if (!stall || !stall->lasting) no_fault = now;
    if (!stall) continue;
    if (now - ran > kStartTimeout || now - no_fault > kFaultTimeout) {
      cluster_.remove("Job", name);  // or it might start later, beside the servers
      throw Error("the Job {} was given up: {}", name, stall->text.empty() ? "no pod of it has started" : stall->text);
    }
    if (warned.insert(stall->text).second) options_.warn("waiting: " + stall->text);
  } while (context_.stop->sleep(kPollPeriod));
  throw Error("interrupted; the Job {} goes on", name);
}

std::string ShardedLibrary::serve() {
  refuse_beside_job();
  await_leftovers();
  const net::Pod server{.owner = owner(),
                        .arguments = {"serve", "--listen", "0.0.0.0"},
                        .cpu_request = "100m",
                        .port = net::kHttpPort,
                        .needs_token = true};
  net::Pod front = server;
  front.name = options_.name;
  std::set<std::string> wanted{front.name};
  for (int index = 0; index < options_.shards; ++index) {
    net::Pod shard = server;
    shard.name = *wanted.insert(std::format("{}-shard-{}", options_.name, index)).first;
    shard.arguments.insert(shard.arguments.end(), {"--library", shard_folder(std::to_string(index))});
    front.arguments.insert(front.arguments.end(), {"--shard", "http://" + net::expose(cluster_, shard)});
    cluster_.apply(net::deployment_of(shard, options_.site));
  }
  cluster_.apply(net::deployment_of(front, {options_.site.image}));
  for (const char* kind : {"Deployment", "Service"}) net::prune(cluster_, owner(), kind, wanted);
  return net::expose(cluster_, front);
}

int ShardedLibrary::stop() {
  int removed = 0;
  for (const char* kind : {"Job", "Deployment", "Service"}) removed += std::ssize(net::prune(cluster_, owner(), kind));
  // Workers outlive a coordinator that is killed.
  const std::string prefix = std::format("workers-{}-", options_.name);
  for (const auto& deployment : cluster_.list("Deployment", net::kOwnerLabel)) {
    const std::string its_owner = deployment.at("metadata").at("labels").at(net::kOwnerLabel);
    if (its_owner.starts_with(prefix) && its_owner.find_first_not_of("0123456789", prefix.size()) == std::string::npos)
      removed += std::ssize(net::prune(cluster_, its_owner, "Deployment"));
  }
  return removed;
}

}  // namespace saccade::cluster
