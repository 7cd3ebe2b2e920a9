#include "saccade/fleet/service.h"

#include <ranges>

#include "saccade/base/text.h"
#include "saccade/fleet/model_cache.h"
#include "saccade/fleet/profiling.h"

namespace saccade::fleet {
namespace {

/// Even on loopback, other users of the machine should not be told the cameras' passwords.
std::string key_for(const Settings& settings) {
  const bool all_ours = !settings.cluster && std::ranges::none_of(settings.topology.nodes, &Node::remote);
  return settings.key.empty() && all_ours ? net::Mesh::random_key() : settings.key;
}

}  // namespace

std::vector<Card> load_cards(const std::vector<inference::Model>& models,
                             const std::function<void(const std::string&, std::string)>& keep) {
  std::vector<Card> cards;
  for (const inference::Model& model : models) {
    std::string bytes = Package::of_model(model);
    const Package package(bytes);
    cards.push_back(card_of(model.manifest.name, package, profile_of(package, {})));
    if (keep) keep(package.digest, std::move(bytes));
  }
  return cards;
}

Service::Service(const Settings& settings, Log log)
    : log_(std::move(log)),
      key_(key_for(settings)),
      mesh_(key_),
      socket_(mesh_, settings.listen, kLargestControlMessage),
      lock_(settings.database.string() + ".lock", settings.database.string() + ": another controller is using it"),
      ledger_(settings.database),
      controller_(settings.topology,
                  load_cards(settings.models, [&](const std::string& digest,
                                                  std::string bytes) { packages_[digest] = std::move(bytes); }),
                  settings.policy, clock_, ledger_.begin_run()),
      cluster_(settings.cluster) {
  if (cluster_) {
    pods_.emplace(net::Kubernetes(cluster_->kubeconfig, cluster_->space),
                  PodReconciler::Options{.owner = "fleet-" + cluster_->name, .site = cluster_->site, .services = true});
  } else {
    processes_.emplace(settings.topology, address(), key_);
  }
  controller_.log = log_;
  controller_.on_change = [this](const Request& request) { record(request); };
  for (Request& request : ledger_.all()) resume(std::move(request));
  tick();
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void Service::resume(Request request) {
  try {
    if (!request.is_over()) controller_.check_names(request.query);
  } catch (const UsageError& error) {
    // The ledger is left as it is, so the request comes back when the settings are mended.
    request.state = Request::State::kCancelled;
    request.reason = error.what();
    log_(std::format("fleet: request {} is set aside: {}", request.query.id, request.reason));
  }
  if (!request.is_over()) return controller_.submit(std::move(request));
  ended_[request.query.id] = std::move(request);
}

void Service::record(const Request& request) {
  if (request.query.id < 0) return;
  try {
    ledger_.update(request);
    ledger_problem_.clear();
  } catch (const Error& error) {
    ledger_problem_ = error.what();
  }
  if (!request.is_over()) return;
  ended_[request.query.id] = request;
  const auto is_theirs = [&](const auto& entry) {
    return entry.second.tenant == request.tenant && entry.first != request.query.id;
  };
  if (std::ranges::count_if(ended_, is_theirs) >= Ledger::kEndedKept)
    ended_.erase(std::ranges::find_if(ended_, is_theirs));
}

void Service::set_broker(const net::Broker& broker, const std::string& topic) {
  const std::scoped_lock lock(mutex_);
  broker_ = broker;
  topic_ = topic;
}

void Service::revoke_all_but(const std::vector<Tenant>& tenants) {
  const std::scoped_lock lock(mutex_);
  std::vector<int64_t> revoked;
  for (const Request* request : controller_.requests()) {
    const auto tenant = std::ranges::find(tenants, request->tenant, &Tenant::name);
    if (request->tenant != kOperator && (tenant == tenants.end() || !tenant->may_see(request->query.camera)))
      revoked.push_back(request->query.id);
  }
  for (const int64_t id : revoked) {
    controller_.cancel(id);
    log_(std::format("fleet: request {} is cancelled, since its tenant may no longer use the camera", id));
  }
}

void Service::check_quota(const Tenant* tenant) {
  constexpr size_t kMostRequests = 2000;  // each tick goes through them all
  constexpr size_t kMostAMinute = 300;    // each is planned and written to disk
  const std::vector<const Request*> live = controller_.requests();
  if (live.size() >= kMostRequests) throw OverQuota("the fleet is at its limit of {} requests at once", kMostRequests);
  if (tenant == nullptr) return;
  if (std::ranges::count(live, tenant->name, &Request::tenant) >= tenant->most_requests)
    throw OverQuota("{} is at its quota of {} requests at once; cancel one first", tenant->name, tenant->most_requests);
  std::deque<Seconds>& times = submissions_[tenant->name];
  while (!times.empty() && times.front() < clock_.now() - 1min) times.pop_front();
  if (times.size() >= kMostAMinute) throw OverQuota("over the limit of {} requests a minute", kMostAMinute);
  times.push_back(clock_.now());
}

output::Json Service::submit(Request request, const Tenant* tenant) {
  const std::scoped_lock lock(mutex_);
  check_quota(tenant);
  controller_.check_names(request.query);
  request.terms.check(controller_.is_analysis(request.query) ? request.query.task : "");
  if (std::optional<Impossibility> why = controller_.refusal(request.query)) throw Impossible(std::move(*why));
  request.tenant = tenant != nullptr ? tenant->name : kOperator;
  request.submitted = clock_.now();
  const int64_t id = request.query.id = ledger_.add(request);
  controller_.submit(std::move(request));
  return json_of(*find(id, tenant), controller_);
}

const Request* Service::find(int64_t id, const Tenant* tenant) const {
  const Request* found = ended_.contains(id) ? &ended_.at(id) : controller_.find(id);
  return found != nullptr && (tenant == nullptr || tenant->name == found->tenant) ? found : nullptr;
}

std::optional<output::Json> Service::request(int64_t id, const Tenant* tenant) const {
  const std::scoped_lock lock(mutex_);
  const Request* found = find(id, tenant);
  return found != nullptr ? std::optional(json_of(*found, controller_)) : std::nullopt;
}

std::optional<output::Json> Service::results(int64_t id, int64_t after, const Tenant* tenant) const {
  const std::scoped_lock lock(mutex_);
  const Request* found = find(id, tenant);
  if (found == nullptr) return std::nullopt;
  output::Json json{{"request", json_of(*found, controller_)}, {"results", output::Json::array()}};
  for (const ResultLog::Entry& result : found->results.latest()) {
    if (result.number > after) json["results"].push_back(json_of(result));
  }
  return json;
}

std::optional<output::Json> Service::cancel(int64_t id, const Tenant* tenant) {
  const std::scoped_lock lock(mutex_);
  const Request* found = find(id, tenant);
  if (found == nullptr) return std::nullopt;
  // On disk first, so that one who is told that it is cancelled never finds it back after a restart.
  Request ended = *found;
  ended.state = found->is_over() ? found->state : Request::State::kCancelled;
  ledger_.update(ended);
  ledger_.flush();
  controller_.cancel(id);
  return json_of(*find(id, tenant), controller_);
}

output::Json Service::requests(const Tenant* tenant) const {
  const std::scoped_lock lock(mutex_);
  output::Json all = output::Json::array();
  const auto add = [&](const Request& request) {
    if (tenant == nullptr || tenant->name == request.tenant) all.push_back(json_of(request, controller_));
  };
  std::ranges::for_each(ended_ | std::views::values, add);
  for (const Request* request : controller_.requests()) add(*request);
  return {{"requests", std::move(all)}};
}

output::Json Service::status(const Tenant* tenant) const {
  const std::vector<std::string> problems = tenant == nullptr ? warnings() : std::vector<std::string>();
  const std::scoped_lock lock(mutex_);
  output::Json json = json_of(controller_, tenant);
  if (tenant != nullptr)
    json["quota"] = {
        {"tenant", tenant->name}, {"requests", tenant->most_requests}, {"priority", tenant->most_priority}};
  json["warnings"] = problems;
  return json;
}

std::vector<std::string> Service::warnings() const {
  constexpr Seconds kShownFor = 5s;  // longer than the gap between a camera's frames
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> all{ledger_problem_, pods_ ? pods_->problem() : ""};
  std::erase(all, "");
  for (const auto& [camera, time] : local_runs_) {
    if (clock_.now() - time < kShownFor)
      all.push_back(std::format("{}: the fleet has no place for its detector just now, so it runs in the server",
                                camera.substr(1)));
  }
  return all;
}

Service::Offload Service::open_offload(const std::string& camera, const std::string& node, double rate, Seconds latency,
                                       const std::string& model, std::string package) {
  const Package opened(package);
  const std::string name = kOffloadPrefix + camera;
  const Card card = card_of(model + name, opened, profile_of(opened, {}));
  const std::scoped_lock lock(mutex_);
  const std::optional<size_t> index = controller_.topology().find(node);
  if (!index) throw Error("the fleet's node {} waits for a restart", node);
  packages_[card->digest] = std::move(package);
  controller_.add_offload(name, {.node = *index, .rate = rate, .size = opened.size, .offloads = true}, card);
  const Query query{--last_offload_, name, kOffloadTask, card->name, latency};
  controller_.submit({.query = query, .tenant = kOperator, .submitted = clock_.now()});
  return {name, query.id};
}

void Service::close_offload(const Offload& offload) {
  const std::scoped_lock lock(mutex_);
  controller_.cancel(offload.request);
}

std::optional<Target> Service::target_of(const Offload& offload) const {
  const std::scoped_lock lock(mutex_);
  const Request* request = find(offload.request, nullptr);
  const auto assignment = assignments_.find(offload.camera);
  if (request == nullptr || assignment == assignments_.end()) return std::nullopt;
  for (const int64_t id : {request->handover ? request->handover->to : 0, request->deployment}) {
    const auto serving = controller_.state().deployments.find(id);
    if (serving == controller_.state().deployments.end()) continue;
    for (const Target& target : assignment->second.stages.front().targets) {
      if (target.stage == serving->second.stages.front() && !target.address.empty()) return target;
    }
  }
  return std::nullopt;
}

void Service::record_result(const Result& result) {
  const std::scoped_lock lock(mutex_);
  controller_.on_report({.host = {kOffloadPrefix}, .results = {result}});
}

void Service::record_local_run(const Offload& offload) {
  const std::scoped_lock lock(mutex_);
  local_runs_[offload.camera] = clock_.now();
}

Message Service::answer(const Message& message) {
  using enum Message::Kind;
  const std::scoped_lock lock(mutex_);
  if (message.kind == kFetch)
    return ModelCache::chunk_of(
        message, packages_.contains(message.subject) ? packages_.at(message.subject) : std::string_view());
  const Report report = report_in(message);
  const auto assignment = assignments_.find(report.host);
  if (assignment == assignments_.end() || report.host.starts_with(kOffloadPrefix))
    throw Error("its settings have no node {}", quote(report.host));
  if (const Report* last = controller_.monitor().report_of(report.host);
      last != nullptr && last->address != report.address)
    throw Error("another agent, at {}, has the name {}", last->address, report.host);
  if (message.kind == kGoodbye) {
    controller_.on_goodbye(report.host);
    return {kAck};
  }
  controller_.on_report(report);
  assignment->second.broker = broker_;
  assignment->second.topic = topic_;
  Message reply = message_of(assignment->second);
  return reply.number == message.number ? Message{kAck} : std::move(reply);
}

void Service::tick() {
  const std::scoped_lock lock(mutex_);
  controller_.tick();
  assignments_ = controller_.assignments();
  if (pods_) pods_->set_desired(agent_pods(controller_, *cluster_));
}

void Service::run(const std::stop_token& stop) {
  constexpr Seconds kTick = 0.1s;  // under a heartbeat, so that the next answer is up to date
  for (Seconds next = clock_.now(); !stop.stop_requested();) try {
      // Heartbeats that have come must be read before a tick takes their senders for dead.
      socket_.serve(next - clock_.now(),
                    [this](const std::string& /*peer*/, const Message& message) { return answer(message); });
      if (clock_.now() < next) continue;
      next = clock_.now() + kTick;
      tick();
      if (processes_) processes_->start_missing();
    } catch (const std::exception& error) {
      log_(std::format("fleet: {}", error.what()));
    }
}

}  // namespace saccade::fleet
