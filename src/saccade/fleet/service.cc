#include "saccade/fleet/service.h"

#include <ranges>

#include "saccade/base/text.h"
#include "saccade/fleet/depot.h"
#include "saccade/fleet/profiling.h"

namespace saccade::fleet {
namespace {

/// Even on loopback, other users of the machine should not be told the cameras' passwords.
std::string key_for(const Settings& settings) {
  const bool all_ours = !settings.cluster && std::ranges::none_of(settings.topology.nodes, &Node::remote);
  return settings.key.empty() && all_ours ? net::Mesh::random_key() : settings.key;
}

Launcher::Hosts hosts_of(const Controller& controller) {
  Launcher::Hosts hosts;
  for (size_t node = 0; node < controller.topology().nodes.size(); ++node)
    hosts[controller.topology().nodes[node].name] = {node};
  for (const auto& [id, deployment] : controller.roster().deployments) {
    for (size_t index = 0; index < deployment.hosts.size() && deployment.state != Deployment::State::kWaiting; ++index)
      hosts.emplace(deployment.hosts[index], Launcher::Host{deployment.placement.partitions[index].node, true});
  }
  return hosts;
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
      socket_(mesh_.listen(settings.listen, kLargestControlMessage)),
      address_{settings.listen.host, socket_.port()},
      lock_(settings.database.string() + ".lock", settings.database.string() + ": another controller is using it"),
      ledger_(settings.database),
      controller_(settings.topology,
                  load_cards(settings.models, [&](const std::string& digest,
                                                  std::string bytes) { packages_[digest] = std::move(bytes); }),
                  settings.policy, clock_, ledger_.begin_run()),
      launcher_(settings.cluster
                    ? launch_pods(settings.topology, *settings.cluster)
                    : launch_processes(settings.topology,
                                       {address_.is_wildcard() ? "127.0.0.1" : address_.host, address_.port}, key_)) {
  controller_.log = log_;
  controller_.on_change = [this](const Request& request) { record(request); };
  for (Request& request : ledger_.all()) resume(std::move(request));
  tick();
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void Service::resume(Request request) {
  try {
    if (!request.is_over()) controller_.check_names(request.need);
  } catch (const UsageError& error) {
    // The ledger is left as it is, so the request comes back when the settings are mended.
    request.state = Request::State::kCancelled;
    request.reason = error.what();
    log_(std::format("fleet: request {} is set aside: {}", request.need.id, request.reason));
  }
  if (!request.is_over()) return controller_.submit(std::move(request));
  ended_[request.need.id] = std::move(request);
}

void Service::record(const Request& request) {
  if (request.need.id < 0) return;
  try {
    ledger_.update(request);
    ledger_problem_.clear();
  } catch (const Error& error) {
    ledger_problem_ = error.what();
  }
  if (!request.is_over()) return;
  ended_[request.need.id] = request;
  const auto is_theirs = [&](const auto& entry) {
    return entry.second.tenant == request.tenant && entry.first != request.need.id;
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
  for (const auto& [id, request] : controller_.roster().requests) {
    const auto tenant = std::ranges::find(tenants, request.tenant, &Tenant::name);
    if (request.tenant != kOperator && (tenant == tenants.end() || !tenant->may_see(request.need.camera)))
      revoked.push_back(id);
  }
  for (const int64_t id : revoked) {
    controller_.cancel(id);
    log_(std::format("fleet: request {} is cancelled, since its tenant may no longer use the camera", id));
  }
}

void Service::check_quota(const Tenant* tenant) {
  constexpr size_t kMostRequests = 2000, kMostAMinute = 300;
  const std::map<int64_t, Request>& live = controller_.roster().requests;
  if (live.size() >= kMostRequests) throw OverQuota("the fleet is at its limit of {} requests at once", kMostRequests);
  if (tenant == nullptr) return;
  if (std::ranges::count(live | std::views::values, tenant->name, &Request::tenant) >= tenant->most_requests)
    throw OverQuota("{} is at its quota of {} requests at once; cancel one first", tenant->name, tenant->most_requests);
  std::deque<Seconds>& times = submissions_[tenant->name];
  while (!times.empty() && times.front() < clock_.now() - 1min) times.pop_front();
  if (times.size() >= kMostAMinute) throw OverQuota("over the limit of {} requests a minute", kMostAMinute);
  times.push_back(clock_.now());
}

output::Json Service::submit(Request request, const Tenant* tenant) {
  const std::scoped_lock lock(mutex_);
  check_quota(tenant);
  controller_.check_names(request.need);
  if (std::optional<Impossibility> why = controller_.examine(request.need)) throw Impossible(std::move(*why));
  request.tenant = tenant != nullptr ? tenant->name : kOperator;
  request.submitted = clock_.now();
  const int64_t id = request.need.id = ledger_.add(request);
  controller_.submit(std::move(request));
  return json_of(*find(id, tenant), controller_);
}

const Request* Service::find(int64_t id, const Tenant* tenant) const {
  for (const auto* requests : {&controller_.roster().requests, &ended_}) {
    const auto found = requests->find(id);
    if (found != requests->end() && (tenant == nullptr || tenant->name == found->second.tenant)) return &found->second;
  }
  return nullptr;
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
  for (const Delivery::Entry& result : found->delivery.latest()) {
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
  for (const auto* requests : {&ended_, &controller_.roster().requests}) {
    for (const auto& [id, request] : *requests) {
      if (tenant == nullptr || tenant->name == request.tenant) all.push_back(json_of(request, controller_));
    }
  }
  return {{"requests", std::move(all)}};
}

output::Json Service::status(const Tenant* tenant) const {
  const std::vector<std::string> troubles = tenant == nullptr ? warnings() : std::vector<std::string>();
  const std::scoped_lock lock(mutex_);
  output::Json json = json_of(controller_, tenant);
  if (tenant != nullptr)
    json["quota"] = {
        {"tenant", tenant->name}, {"requests", tenant->most_requests}, {"priority", tenant->most_priority}};
  json["warnings"] = troubles;
  return json;
}

std::vector<std::string> Service::warnings() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> all{ledger_problem_, launcher_->problem()};
  std::erase(all, "");
  for (const auto& [camera, time] : local_runs_) {
    if (clock_.now() - time < 5s)
      all.push_back(std::format("{}: the fleet has no place for its detector just now, so it runs in the server",
                                camera.substr(1)));
  }
  return all;
}

Service::Call Service::open_call(const std::string& camera, const std::string& node, double rate, Seconds latency,
                                 const std::string& model, std::string package) {
  const Package opened(package);
  const std::string name = kCallerMark + camera;
  const Card card = card_of(model + name, opened, profile_of(opened, {}));
  const std::scoped_lock lock(mutex_);
  const std::optional<size_t> index = controller_.topology().find(node);
  if (!index) throw Error("the fleet's node {} waits for a restart", node);
  packages_[card->digest] = std::move(package);
  controller_.add_caller(name, {.node = *index, .rate = rate, .size = opened.size, .calls = true}, card);
  const Need need{--last_call_, name, kCallerTask, card->name, latency};
  controller_.submit({.need = need, .tenant = kOperator, .submitted = clock_.now()});
  return {name, need.id};
}

void Service::close_call(const Call& call) {
  const std::scoped_lock lock(mutex_);
  controller_.cancel(call.request);
}

std::optional<Target> Service::target_of(const Call& call) const {
  const std::scoped_lock lock(mutex_);
  const Request* request = find(call.request, nullptr);
  const auto orders = orders_.find(call.camera);
  if (request == nullptr || orders == orders_.end()) return std::nullopt;
  for (const int64_t id : {request->handover ? request->handover->to : 0, request->deployment}) {
    const auto ridden = controller_.roster().deployments.find(id);
    if (ridden == controller_.roster().deployments.end()) continue;
    for (const Target& target : orders->second.stages.front().targets) {
      if (target.stage == ridden->second.stages.front() && !target.address.empty()) return target;
    }
  }
  return std::nullopt;
}

void Service::tell_result(const Result& result) {
  const std::scoped_lock lock(mutex_);
  controller_.hear({.host = {kCallerMark}, .results = {result}});
}

void Service::tell_local_run(const Call& call) {
  const std::scoped_lock lock(mutex_);
  local_runs_[call.camera] = clock_.now();
}

std::string Service::answer(const std::string& message) try {
  const std::scoped_lock lock(mutex_);
  if (message.starts_with(static_cast<char>(Subject::kFetch))) {
    const Fetch fetch = decode_fetch(message);
    return Depot::chunk_of(fetch, packages_.contains(fetch.model) ? packages_.at(fetch.model) : std::string_view());
  }
  const Report report = decode_report(message);
  const auto orders = orders_.find(report.host);
  if (orders == orders_.end() || report.host.starts_with(kCallerMark))
    throw Error("its settings have no node {}", quote(report.host));
  if (const Report* last = controller_.monitor().report_of(report.host);
      last != nullptr && last->address != report.address)
    throw Error("another agent, at {}, has the name {}", last->address, report.host);
  controller_.hear(report);
  orders->second.broker = broker_;
  orders->second.topic = topic_;
  std::string reply = encode(orders->second);
  return sha256(reply) == report.orders ? std::string{static_cast<char>(Subject::kNothingNew)} : reply;
} catch (const Error& error) {
  return static_cast<char>(Subject::kRefusal) + std::string(error.what());
}

void Service::tick() {
  const std::scoped_lock lock(mutex_);
  controller_.tick();
  orders_ = controller_.orders();
}

void Service::run(const std::stop_token& stop) {
  constexpr Seconds kTick = 0.1s;
  for (Seconds next = clock_.now(); !stop.stop_requested();) try {
      net::Socket::wait(std::array{&socket_}, next - clock_.now());
      // Reports that have come must be read before a tick takes their senders for dead.
      for (size_t read = 0; read < 1000; ++read) {
        const std::optional<net::Socket::Message> message = socket_.receive();
        if (!message) break;
        socket_.send(answer(message->body), message->peer);
      }
      if (clock_.now() < next) continue;
      next = clock_.now() + kTick;
      tick();
      std::unique_lock lock(mutex_);
      const Launcher::Hosts hosts = hosts_of(controller_);
      lock.unlock();
      launcher_->keep(hosts);
    } catch (const std::exception& error) {
      log_(std::format("fleet: {}", error.what()));
    }
}

}  // namespace saccade::fleet
