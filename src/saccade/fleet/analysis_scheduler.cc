#include "saccade/fleet/analysis_scheduler.h"

#include <ranges>

#include "saccade/base/text.h"
#include "saccade/counting/sampling/policy.h"
#include "saccade/fleet/fleet_state.h"

namespace saccade::fleet {
namespace {

// Shares of a node's cores. It hands detections over from 0.7 on, so it passes the last only when no more can go.
constexpr double kLightLoad = 0.4, kComfortableLoad = 0.6, kFullLoad = 0.8;
constexpr Seconds kRecentTrouble = 5s;
constexpr const char* kUnreadable = "the camera cannot be read, or its models cannot be loaded";

bool serves(const AnalysisOrder::Work& work, const Query& query) {
  return work.camera == query.camera && work.poses == (query.task == kPosesTask) && work.accuracy >= query.accuracy;
}

}  // namespace

std::vector<size_t> AnalysisScheduler::readers_of(const Camera& camera) const {
  std::vector<size_t> nodes = camera.readers;
  nodes.insert(nodes.begin(), camera.node);
  std::erase_if(nodes, [&](size_t node) { return topology_.nodes[node].cores == 0; });
  return nodes;
}

std::string AnalysisScheduler::obstacle(const std::string& camera) const {
  if (!readers_of(topology_.cameras.at(camera)).empty()) return "";
  return std::format("the node that reads {} has no core; its operator can name another under 'readers'", camera);
}

std::string AnalysisScheduler::problem_of(const Analysis& analysis) const {
  const StageReport* stage = monitor_.stage(topology_.nodes[analysis.node].name, analysis.order.id);
  return stage != nullptr ? stage->problem : "";
}

std::vector<const Request*> AnalysisScheduler::on_report(Seconds now, const Report& report) {
  for (Analysis& analysis : analyses | std::views::values) {
    const auto stage = std::ranges::find(report.stages, analysis.order.id, &StageReport::id);
    if (stage == report.stages.end()) continue;
    if (stage->ready && !analysis.running_since) analysis.running_since = now;
    if (stage->dropped > 0) analysis.dropped = now;
  }
  std::vector<const Request*> changed;
  for (const Result& result : report.results) {
    for (const int64_t id : result.requests) {
      const auto found = requests.find(id);
      if (found == requests.end()) continue;
      Request& request = found->second;
      if (request.deployment == 0 || analyses.at(request.deployment).order.id != result.stage) continue;
      request.results.add(now, result, result.seconds <= request.query.latency.count());
      if (request.results.results() == 0) continue;
      request.state = Request::State::kServed;
      if (std::exchange(request.totals, result.answer.totals) != result.answer.totals || !request.started)
        changed.push_back(&request);
      request.started = request.started.value_or(now);
    }
  }
  return changed;
}

bool AnalysisScheduler::is_satisfied(const Request& request, Seconds now) const {
  if (request.state != Request::State::kServed) return false;
  const Analysis& analysis = analyses.at(request.deployment);
  const Seconds longest_gap = kRecentTrouble + 1s / analysis.order.work.rate;
  return now - request.results.latest().back().time < longest_gap && now - kRecentTrouble > analysis.dropped &&
         FleetState::recent_latency(request, now) <= request.query.latency;
}

void AnalysisScheduler::withdraw(int64_t analysis, const std::string& reason, Seconds now) {
  analyses.erase(analysis);
  for (Request& request : requests | std::views::values) {
    if (request.deployment == analysis) FleetState::requeue(request, reason, now);
  }
}

void AnalysisScheduler::retire(Seconds now) {
  constexpr Seconds kRetryAfter = 1min;  // on a node that could not read the camera
  std::map<int64_t, std::vector<Request*>> subscribers;
  for (Request& request : requests | std::views::values) subscribers[request.deployment].push_back(&request);
  std::map<int64_t, std::string> ended;
  for (const auto& [id, analysis] : analyses) {
    const std::string &node = topology_.nodes[analysis.node].name, &camera = analysis.order.work.camera;
    const bool unreadable = !problem_of(analysis).empty();
    const auto is_better = [&](size_t other) {
      return other != analysis.node && reason_against(camera, other, now).empty();
    };
    for (Request* request : subscribers[id]) request->reason = unreadable ? kUnreadable : "";
    if (subscribers[id].empty() || monitor_.report_of(node) == nullptr ||
        (analysis.running_since && monitor_.stage(node, analysis.order.id) == nullptr)) {
      ended[id] = std::format("the agent of {} has gone", node);
    } else if (unreadable && std::ranges::any_of(readers_of(topology_.cameras.at(camera)), is_better)) {
      unreadable_until_[{camera, analysis.node}] = now + kRetryAfter;
      ended[id] = kUnreadable;
    }
  }
  for (const auto& [id, reason] : ended) withdraw(id, reason, now);
}

// If most of a busy node's requests stay unmet, the analysis that serves the least goes back to the queue.
void AnalysisScheduler::relieve(size_t node, Seconds now) {
  constexpr Seconds kPatience = 6s;  // longer than what the mean latency remembers, so the last relief has shown
  constexpr Seconds kFullFor = 1min;
  std::map<int64_t, double> weights;
  int balance = 0;
  for (const Request& request : requests | std::views::values) {
    if (request.deployment == 0 || analyses.at(request.deployment).node != node) continue;
    weights[request.deployment] += 1 + request.priority;
    if (request.state == Request::State::kServed && request.reason.empty())
      balance += is_satisfied(request, now) ? 1 : -1;
  }
  NodeState& state = nodes_[node];
  const bool overloaded =
      weights.size() > 1 && balance < 0 && monitor_.report_of(topology_.nodes[node].name)->busy > kFullLoad;
  state.overloaded_since = overloaded ? std::optional(state.overloaded_since.value_or(now)) : std::nullopt;
  if (!overloaded || now - *state.overloaded_since < kPatience) return;
  state = {.full_until = now + kFullFor};
  const auto newest_first = weights | std::views::reverse;
  withdraw(std::ranges::min_element(newest_first, {}, [](const auto& entry) { return entry.second; })->first, "", now);
}

bool AnalysisScheduler::is_unreadable(const std::string& camera, size_t node, Seconds now) const {
  const auto until = unreadable_until_.find({camera, node});
  return until != unreadable_until_.end() && now < until->second;
}

std::string AnalysisScheduler::reason_against(const std::string& name, size_t node, Seconds now) const {
  const Camera& camera = topology_.cameras.at(name);
  const std::string& host = topology_.nodes[node].name;
  const Report* report = monitor_.report_of(host);
  if (report == nullptr) return std::format("the agent of {} is not running", host);
  if (is_unreadable(name, node, now)) return std::format("{} cannot read the camera", host);

  // Where the camera's own node could take it, one large stream must not use up a link that several small ones can
  // share.
  constexpr double kStreamsOnAWideLink = 3;
  const bool has_choice = topology_.nodes[camera.node].cores > 0;
  for (const size_t link : topology_.uplinks_between(camera.node, node)) {
    double traffic = camera.bits_per_second;
    for (const Analysis& other : analyses | std::views::values) {
      const Camera& its = topology_.cameras.at(other.order.work.camera);
      traffic += std::ranges::count(topology_.uplinks_between(its.node, other.node), link) * its.bits_per_second;
    }
    const double bandwidth = topology_.nodes[link].uplink.bits_per_second;
    if (traffic > cushion_ * bandwidth || (has_choice && kStreamsOnAWideLink * camera.bits_per_second > bandwidth))
      return std::format("the link to {} has no room for the camera's stream", host);
  }

  const bool has_any = std::ranges::count(analyses | std::views::values, node, &Analysis::node) > 0;
  if (has_any && (now < nodes_[node].full_until || report->busy > kFullLoad)) {
    const bool timing = monitor_.is_timing(node);
    return std::format("{} {}", host,
                       timing ? "is busy, and still timing its models" : "has no time for another camera");
  }
  // The last one's load must have shown.
  constexpr Seconds kToShow = 1.5s, kToShowOnALightLoad = 0.25s, kLongestStart = 3s;
  const auto is_opening = [&](const Analysis& other) {
    return other.node == node && now < other.running_since.value_or(other.since + kLongestStart) + kToShow;
  };
  const bool must_wait = report->busy < kLightLoad ? now - kToShowOnALightLoad < nodes_[node].admitted
                                                   : std::ranges::any_of(analyses | std::views::values, is_opening);
  return must_wait ? std::format("{} is starting another camera", host) : "";
}

void AnalysisScheduler::admit(Request& request, Seconds now) {
  const Query& query = request.query;
  auto found =
      std::ranges::find_if(analyses, [&](const auto& entry) { return serves(entry.second.order.work, query); });
  request.hitchhiked = found != analyses.end();
  if (!request.hitchhiked) {
    const Camera& camera = topology_.cameras.at(query.camera);
    std::vector<std::string> reasons;
    std::vector<size_t> able;
    // The camera's own node while it is at ease; after that, moving a whole camera costs less than handing over.
    const Report* own = monitor_.report_of(topology_.nodes[camera.node].name);
    const bool at_ease = topology_.nodes[camera.node].cores > 0 && own != nullptr && own->busy < kComfortableLoad &&
                         own->excess == 0 && !is_unreadable(query.camera, camera.node, now);
    for (const size_t node : at_ease ? std::vector{camera.node} : readers_of(camera)) {
      if (reasons.emplace_back(reason_against(query.camera, node, now)).empty()) able.push_back(node);
    }
    if (able.empty()) {
      request.reason = reasons.empty() ? obstacle(query.camera) : join(reasons, "; ");
      return;
    }
    const size_t node = *std::ranges::min_element(able, {}, [&](size_t each) {
      return each == camera.node ? HUGE_VAL : monitor_.report_of(topology_.nodes[each].name)->busy;
    });
    const bool poses = query.task == kPosesTask;
    const double usual = sampling::default_accuracy(poses ? sampling::Task::kPose : sampling::Task::kCount);
    const AnalysisOrder::Work work{query.camera, camera.source, camera.fingerprints,
                                   camera.rate,  poses,         std::max(usual, query.accuracy)};
    ++last_id_;
    found = analyses.emplace(last_id_, Analysis{{std::format("{}.a{}", run_, last_id_), work}, node, now}).first;
    nodes_[node].admitted = now;
  }
  FleetState::begin(request, found->first, now);
  request.earlier_totals = request.totals;
}

void AnalysisScheduler::tick(Seconds now) {
  retire(now);
  for (size_t node = 0; node < nodes_.size(); ++node) relieve(node, now);
  std::vector<Request*> queue;
  for (Request& request : requests | std::views::values) {
    if (request.state == Request::State::kQueued) queue.push_back(&request);
  }
  std::ranges::stable_sort(queue, std::greater(), [&](const Request* request) { return request->weight_at(now); });
  for (Request* request : queue) admit(*request, now);
}

void AnalysisScheduler::add_to(std::map<std::string, Assignment>& assignments) const {
  std::map<int64_t, std::vector<AnalysisOrder::Subscriber>> subscribers;
  for (const auto& [id, request] : requests) {
    if (request.deployment != 0)
      subscribers[request.deployment].push_back(
          {id, request.tenant, request.query.task, request.terms, request.earlier_totals});
  }
  for (const auto& [id, analysis] : analyses)
    assignments[topology_.nodes[analysis.node].name].analyses.emplace_back(analysis.order).subscribers =
        subscribers[id];
}

}  // namespace saccade::fleet
