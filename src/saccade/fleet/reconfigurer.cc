#include "saccade/fleet/reconfigurer.h"

#include <algorithm>

namespace saccade::fleet {
namespace {

std::vector<Query> queries_of(const std::vector<Request*>& requests) {
  std::vector<Query> queries(requests.size());
  std::ranges::transform(requests, queries.begin(), &Request::query);
  return queries;
}

}  // namespace

std::vector<Request*> Reconfigurer::steady_subscribers(const Deployment& deployment) const {
  constexpr Seconds kSettling = 3s;  // until then, its latencies say little
  std::vector<Request*> subscribers = state_.subscribers_of(deployment);
  if (deployment.state != Deployment::State::kRunning || now_ - deployment.since < kSettling ||
      std::ranges::any_of(subscribers, [](const Request* subscriber) { return subscriber->handover.has_value(); }))
    subscribers.clear();
  return subscribers;
}

std::pair<double, double> Reconfigurer::weight_met(const std::string& name, bool coarse,
                                                   const Topology& topology) const {
  const Camera& camera = topology.cameras.at(name);
  Conditions changed = conditions_;
  changed.pictures.at(name).coarse = coarse;
  if (topology.hub_of(camera) != camera.node)
    changed.nodes[camera.node].traffic +=
        8 * camera.rate * (changed.pictures.at(name).all_bytes() - conditions_.pictures.at(name).all_bytes());
  std::set<int64_t> met;
  for (const auto& [id, deployment] : state_.deployments) {
    if (deployment.placement.camera != name) continue;
    Placement placement = deployment.placement;
    placement.coarse = coarse && !placement.keeps_fine;
    deployment.footprint.give_back(changed);
    const std::optional<std::vector<double>> latencies = forecast(placement, topology, changed);
    deployment.footprint.take_from(changed);
    for (const auto& [number, request] : state_.requests) {
      if (latencies && request.query.is_met(placement, *latencies)) met.insert(number);
    }
  }
  std::vector<Query> queue;
  for (const auto& [number, request] : state_.requests) {
    if (request.query.camera == name && request.deployment == 0 && !met.contains(number))
      queue.push_back(request.query);
  }
  for (const Plan& plan : planner_.plan(queue, changed)) met.insert(plan.served.begin(), plan.served.end());
  std::pair<double, double> weights;
  for (const int64_t number : met) {
    const Request& request = state_.requests.at(number);
    (request.deployment != 0 ? weights.first : weights.second) += request.query.weight;
  }
  return weights;
}

bool Reconfigurer::choose_qualities(const Topology& topology) {
  constexpr Seconds kShortestHold = 10s;  // so that the quality does not flap
  bool switched = false;
  for (auto& [camera, quality] : state_.qualities) {
    if (topology.cameras.at(camera).offloads || now_ - quality.since < kShortestHold) continue;
    const bool coarse = weight_met(camera, true, topology) > weight_met(camera, false, topology);
    if (coarse == quality.coarse) continue;
    quality = {coarse, now_};
    switched = true;
  }
  return switched;
}

void Reconfigurer::repair() {
  for (auto& [id, deployment] : state_.deployments) repair(deployment, steady_subscribers(deployment));
}

void Reconfigurer::repair(Deployment& deployment, const std::vector<Request*>& subscribers) {
  std::vector<Request*> staying, failed;
  for (Request* subscriber : subscribers) {
    // One that the forecast says is met has only had bad luck, and any plan would be the same.
    const bool fails = subscriber->state == Request::State::kServed && !deployment.meets(subscriber->query) &&
                       !state_.is_satisfied(*subscriber, now_);
    if (const Deployment* shared = fails ? state_.deployment_to_share(*subscriber, now_) : nullptr) {
      FleetState::assign(*subscriber, *shared, now_);
      continue;
    }
    staying.push_back(subscriber);
    if (fails) failed.push_back(subscriber);
  }
  if (failed.empty() || staying.size() < subscribers.size()) return;

  const std::optional<Move> move = best_move(deployment, subscribers);
  if (move && move->plan.served.size() == subscribers.size() && !move->in_place)
    return apply(*move, deployment, subscribers);
  const std::vector<Plan> further = failed.size() < subscribers.size()
                                        ? planner_.plan_either_quality(queries_of(failed), conditions_)
                                        : std::vector<Plan>();
  if (further.empty() && move) return apply(*move, deployment, subscribers);
  for (const Plan& plan : further) {
    const Deployment& added = state_.deploy(plan, conditions_, now_);
    for (const int64_t id : plan.served) FleetState::assign(state_.requests.at(id), added, now_);
  }
}

std::optional<Reconfigurer::Move> Reconfigurer::best_move(const Deployment& deployment,
                                                          const std::vector<Request*>& subscribers) const {
  constexpr Seconds kHorizon = 1min;  // over which a gain is counted; conditions may have changed by then
  const std::vector<Query> queries = queries_of(subscribers);
  Conditions vacated = conditions_;
  deployment.footprint.give_back(vacated);
  Conditions beside = vacated;
  for (const size_t node : deployment.footprint.cores) --beside.nodes[node].free_cores;

  std::optional<Move> best;
  for (const bool in_place : {false, true}) {
    std::optional<Plan> plan = planner_.replan(queries, in_place ? vacated : beside, true);
    if (!plan || plan->placement == deployment.placement) continue;
    // A move in place fails everyone for its pause, and about as long again while the held frames are worked off.
    const Seconds from = in_place ? 2 * downtime_ : downtime_;
    double gain = 0;
    for (const Request* subscriber : subscribers) {
      const Seconds left = std::min(
          kHorizon, subscriber->duration.value_or(Seconds::max()) - (now_ - subscriber->started.value_or(now_)));
      const bool before = state_.is_satisfied(*subscriber, now_) || deployment.meets(subscriber->query);
      const bool after = subscriber->query.is_met(plan->placement, plan->latencies);
      const Seconds changed = std::max(left - from, Seconds(0));
      gain += subscriber->query.weight * ((after ? changed : 0s) - (!before ? 0s : in_place ? left : changed)).count();
    }
    if (gain > (best ? best->gain : 0)) best = {std::move(*plan), in_place, gain};
  }
  return best;
}

void Reconfigurer::apply(const Move& move, Deployment& old, const std::vector<Request*>& subscribers) {
  Deployment& successor = state_.deploy(move.plan, conditions_, now_);
  for (Request* subscriber : subscribers) FleetState::assign(*subscriber, successor, now_);
  old.closed = true;
  if (!move.in_place) return;
  old.state = Deployment::State::kDraining;
  old.since = now_;
  successor.state = Deployment::State::kWaiting;
  successor.replaces = old.id;
}

void Reconfigurer::merge() {
  for (auto& [id, deployment] : state_.deployments) {
    const std::vector<Request*> subscribers = steady_subscribers(deployment);
    std::vector<const Deployment*> targets;
    for (const Request* subscriber : subscribers) {
      const Deployment* shared = state_.deployment_to_share(*subscriber, now_);
      if (shared == nullptr || subscriber->state != Request::State::kServed) break;
      targets.push_back(shared);
    }
    if (subscribers.empty() || targets.size() < subscribers.size()) continue;
    for (size_t index = 0; index < subscribers.size(); ++index)
      FleetState::assign(*subscribers[index], *targets[index], now_);
    deployment.closed = true;
  }
}

void Reconfigurer::make_room(std::span<const Query> queue) {
  std::multimap<double, Deployment*> by_weight;
  for (auto& [id, deployment] : state_.deployments) {
    double weight = 0;
    const std::vector<Request*> subscribers = steady_subscribers(deployment);
    for (const Request* subscriber : subscribers) weight += subscriber->query.weight;
    if (weight == 0) continue;
    deployment.closed = false;
    if (std::ranges::all_of(subscribers, [](const Request* subscriber) { return subscriber->duration.has_value(); }))
      by_weight.emplace(weight, &deployment);
  }
  for (const auto& [weight, deployment] : by_weight) {
    Conditions vacated = conditions_;
    deployment->footprint.give_back(vacated);
    const std::vector<Plan> plans = planner_.plan(queue, vacated);
    deployment->closed = !plans.empty() && plans.front().weight > weight;
    if (deployment->closed) return;
  }
}

}  // namespace saccade::fleet
