#include "saccade/fleet/fleet_state.h"

#include <format>

namespace saccade::fleet {
namespace {

void complete_handover(Request& request, Seconds now) {
  request.deployment = std::exchange(request.handover, std::nullopt)->to;
  request.settled = now;
  ++request.moves;
}

}  // namespace

Deployment& FleetState::deploy(const Plan& plan, Conditions& conditions, Seconds now) {
  Deployment deployment{.id = ++last_id_,
                        .placement = plan.placement,
                        .footprint = Footprint(plan.placement, topology_, conditions),
                        .since = now,
                        .latencies = plan.latencies};
  for (const Partition& partition : plan.placement.partitions) {
    deployment.stages.push_back(std::format("{}.{}.{}", run_, last_id_, deployment.stages.size() + 1));
    deployment.hosts.push_back(own_hosts_ ? deployment.stages.back() : topology_.nodes[partition.node].name);
  }
  deployment.footprint.take_from(conditions);
  return deployments.emplace(last_id_, std::move(deployment)).first->second;
}

void FleetState::assign(Request& request, const Deployment& deployment, Seconds now) {
  if (request.state != Request::State::kQueued) {
    request.handover = {.to = deployment.id};
    return;
  }
  begin(request, deployment.id, now);
}

void FleetState::requeue(Request& request, const std::string& reason, Seconds now) {
  request.state = Request::State::kQueued;
  request.deployment = 0;
  request.queued = now;
  request.reason = reason;
  request.results.restart();
}

void FleetState::begin(Request& request, int64_t deployment, Seconds now) {
  request.state = Request::State::kStarting;
  request.deployment = deployment;
  request.waited += now - request.queued;
  request.settled = now;
  request.reason.clear();
}

void FleetState::withdraw(int64_t deployment, const std::string& reason, Seconds now) {
  deployments.erase(deployment);
  for (auto& [id, request] : requests) {
    if (request.handover && request.handover->to == deployment) request.handover.reset();
    if (request.deployment != deployment) continue;
    request.handover ? complete_handover(request, now) : requeue(request, reason, now);
  }
}

void FleetState::settle(Seconds now) {
  constexpr Seconds kLongestOverlap = 10s;  // by when the old chain has answered or dropped all that it had
  for (auto& [id, request] : requests) {
    const std::optional<Request::Handover>& handover = request.handover;
    if (handover && handover->first_frame &&
        (request.last_frame >= *handover->first_frame - 1 || now - handover->since > kLongestOverlap))
      complete_handover(request, now);
  }
}

std::vector<Request*> FleetState::subscribers_of(const Deployment& deployment) {
  std::vector<Request*> subscribers;
  for (auto& [id, request] : requests) {
    if (request.deployment == deployment.id || (request.handover && request.handover->to == deployment.id))
      subscribers.push_back(&request);
  }
  return subscribers;
}

const Deployment* FleetState::deployment_to_share(const Request& request, Seconds now) {
  const Deployment* best = nullptr;
  size_t most = 0;
  for (const auto& [id, deployment] : deployments) {
    if (id == request.deployment || deployment.closed || !deployment.meets(request.query)) continue;
    const std::vector<Request*> subscribers = subscribers_of(deployment);
    const auto shows_it_late = [&](const Request* subscriber) {
      return subscriber->deployment == id && subscriber->query.task == request.query.task &&
             recent_latency(*subscriber, now) > request.query.latency;
    };
    if (subscribers.size() > most && std::ranges::none_of(subscribers, shows_it_late)) {
      best = &deployment;
      most = subscribers.size();
    }
  }
  return best;
}

std::optional<Seconds> FleetState::recent_latency(const Request& request, Seconds now) {
  constexpr Seconds kRecent = 5s;  // several frames of a slow camera
  const std::deque<ResultLog::Entry>& latest = request.results.latest();
  // A slow camera's last result may be older than that.
  const Seconds from = latest.empty() ? now : std::min<Seconds>(now - kRecent, latest.back().time - 1ms);
  return request.results.latency_since(std::max<Seconds>(from, request.settled - 1ms));
}

const ModelCard::Exit& FleetState::exit_of(const Request& request, const Deployment& deployment) {
  const Placement& placement = deployment.placement;
  const size_t task = *placement.model->find(request.query.task);
  return placement.model->tasks[task].exits[*placement.exits[task]];
}

bool FleetState::is_satisfied(const Request& request, Seconds now) const {
  if (request.state != Request::State::kServed) return false;
  constexpr Seconds kLongestStall = 5s;  // without a result, beyond the time of kLateFrames
  constexpr double kLateFrames = 2;
  const Seconds longest_gap = kLongestStall + 1s * kLateFrames / topology_.cameras.at(request.query.camera).rate;
  const bool flowing =
      topology_.cameras.at(request.query.camera).offloads || now - request.results.latest().back().time < longest_gap;
  return flowing && recent_latency(request, now) <= request.query.latency &&
         accuracy_of(request, deployments.at(request.deployment)) >= request.query.accuracy;
}

}  // namespace saccade::fleet
