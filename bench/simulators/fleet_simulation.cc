#include "bench/simulators/fleet_simulation.h"

#include <random>
#include <utility>

namespace saccade::fleet {

class Simulation::World {
 public:
  World(Simulation& owner, const Topology& topology, const std::vector<Card>& models, const Policy& policy,
        unsigned seed)
      : controller(topology, models, policy, clock),
        truths(topology.nodes.size()),
        owner_(owner),
        topology_(topology),
        nominal_(Conditions::nominal(topology, models)),
        link_free_(topology.nodes.size()),
        random_(seed) {
    for (const Card& model : models) models_[model->digest] = model;
    at(0s, [this] { exchange_reports(); });
  }

  void run_until(Seconds end) {
    while (events_.begin()->first <= end) {
      const auto event = events_.extract(events_.begin());
      clock.set(event.key());
      event.mapped()();
    }
    clock.set(end);
  }

  ManualClock clock;
  Controller controller;
  std::vector<Truth> truths;

 private:
  struct Frame {
    int64_t number = 0;
    Seconds captured{};
    double bytes = 0;
    bool held = false;
    Stream stream = Stream::kOnly;
  };
  struct SimulatedStage {
    Stage stage;
    size_t node = 0;
    Seconds ready_at{}, busy_until{};
    StageReport report;
    std::map<std::string, std::vector<Frame>> held;  ///< By target.
  };
  using StagePointer = std::shared_ptr<SimulatedStage>;

  void at(Seconds time, std::function<void()> event) { events_.emplace(time, std::move(event)); }
  double scatter() { return std::lognormal_distribution<double>(0, kScatter)(random_); }
  [[nodiscard]] bool exists(const StagePointer& running) const {
    return stages_.contains(running->stage.id) && stages_.at(running->stage.id) == running;
  }

  void exchange_reports() {
    std::vector<Report> reports;
    for (size_t node = 0; node < truths.size(); ++node) {
      if (!truths[node].dead) reports.push_back(report_of(node));
    }
    const Seconds start = thread_cpu_time();
    for (const Report& report : reports) controller.on_report(report);
    controller.tick();
    std::map<std::string, Assignment> assignments = controller.assignments();
    owner_.totals.controller_time += thread_cpu_time() - start;
    for (const Report& report : reports) {
      if (!owner_.count_control_bytes) break;
      const Assignment& assignment = assignments.at(report.host);
      const Message answer =
          assignment != assignments_[report.host] ? message_of(assignment) : Message{Message::Kind::kAck};
      owner_.totals.control_bytes += encode(heartbeat_of(report, 0)).size() + encode(answer).size();
    }
    assignments_ = std::move(assignments);
    apply_assignments();
    at(clock.now() + kHeartbeatPeriod, [this] { exchange_reports(); });
  }

  Report report_of(size_t node) {
    const std::string& name = topology_.nodes[node].name;
    Report report{name, name, {}, std::exchange(results_[node], {})};
    for (const auto& [id, running] : stages_) {
      if (running->node != node) continue;
      StageReport& stage = report.stages.emplace_back(std::exchange(running->report, {}));
      stage.id = id;
      stage.ready = clock.now() >= running->ready_at;
      if (running->stage.work.role != Stage::Role::kCamera) continue;
      stage.picture_bytes = owner_.pictures.fine_bytes;
      stage.coarse_bytes = owner_.pictures.coarse_bytes;
    }
    for (const std::string& digest : assignments_[name].models)
      report.unit_seconds[digest] = *nominal_.nodes[node].unit_seconds.at(digest);
    for (const auto& [other, address] : assignments_[name].neighbours) {
      if (is_cut(node, *topology_.find(other))) report.unreachable.push_back(other);
    }
    return report;
  }

  [[nodiscard]] bool is_cut(size_t from, size_t to) const {
    return std::ranges::any_of(topology_.uplinks_between(from, to), [&](size_t node) { return truths[node].cut; });
  }

  void apply_assignments() {
    const std::map<std::string, StagePointer> former = std::exchange(stages_, {});
    for (size_t node = 0; node < truths.size(); ++node) {
      if (truths[node].dead) continue;
      for (const Stage& stage : assignments_[topology_.nodes[node].name].stages) {
        const bool is_new = !former.contains(stage.id);
        const Seconds start = stage.work.role == Stage::Role::kPartition ? owner_.start_time * scatter() : 0s;
        const StagePointer running = stages_[stage.id] =
            is_new ? std::make_shared<SimulatedStage>(stage, node, clock.now() + start) : former.at(stage.id);
        running->stage = stage;
        if (is_new && stage.work.role == Stage::Role::kCamera)
          at(clock.now() + 1s * std::uniform_real_distribution<double>()(random_) / stage.work.rate,
             [=, this] { capture(running, 0); });
      }
    }
    for (const auto& [id, running] : stages_) {
      for (const Target& target : running->stage.targets) {
        if (target.hold || !running->held.contains(target.stage)) continue;
        for (const Frame& frame : std::exchange(running->held[target.stage], {}))
          send(running->node, target.stage, frame);
      }
    }
  }

  void capture(const StagePointer& camera, int64_t number) {
    constexpr Seconds kCoding = 2ms;
    if (!exists(camera)) return;
    const Conditions::Pictures& sizes = owner_.pictures;
    const bool coarse = camera->stage.coarse, both = coarse && camera->stage.also_fine;
    const Seconds captured = clock.now() - kCoding;
    forward(*camera, {number, captured, (coarse ? sizes.coarse_bytes : sizes.fine_bytes) * scatter(), false,
                      both ? Stream::kCoarse : Stream::kOnly});
    if (both) forward(*camera, {number, captured, sizes.fine_bytes * scatter(), true, Stream::kFine});
    at(clock.now() + 1s / camera->stage.work.rate, [=, this] { capture(camera, number + 1); });
  }

  void forward(SimulatedStage& running, const Frame& frame) {
    for (const Target& target : running.stage.targets) {
      if (!takes(target, frame.stream)) continue;
      if (target.hold) {
        running.held[target.stage].push_back({frame.number, frame.captured, frame.bytes, true});
      } else {
        send(running.node, target.stage, frame);
      }
    }
  }

  void send(size_t from, const std::string& stage, const Frame& frame) {
    if (!stages_.contains(stage) || is_cut(from, stages_.at(stage)->node)) return;
    cross(topology_.uplinks_between(from, stages_.at(stage)->node), stages_.at(stage), frame, clock.now());
  }

  void cross(std::vector<size_t> links, const StagePointer& to, const Frame& frame, Seconds sent) {
    constexpr double kWithHeaders = 1.05;
    if (links.empty()) return arrive(to, frame, clock.now() - sent);
    const size_t node = links.front();
    links.erase(links.begin());
    if (!frame.held && link_free_[node] > clock.now() + kLongestBacklog) return;
    const Link& link = topology_.nodes[node].uplink;
    link_free_[node] = std::max(link_free_[node], clock.now()) +
                       8s * kWithHeaders * frame.bytes / link.bits_per_second / truths[node].link_share;
    owner_.totals.data_bytes += frame.bytes;
    at(link_free_[node] + link.delay, [=, this] { cross(links, to, frame, sent); });
  }

  void arrive(const StagePointer& running, Frame frame, Seconds transfer) {
    if (!exists(running)) return;
    running->report.arrivals += frame.held ? 0 : 1;
    running->report.transfer_seconds += frame.held ? 0 : transfer.count();
    const Stage::Work& work = running->stage.work;
    if (work.role == Stage::Role::kRelay) return forward(*running, frame);
    if (!frame.held && running->busy_until > clock.now() + 2 * kLongestBacklog) return;

    const ModelCard& model = *models_.at(work.model);
    const std::vector<double>& seconds = *nominal_.nodes[running->node].unit_seconds.at(work.model);
    const Seconds start = running->busy_until = std::max(running->busy_until, clock.now());
    const double pace = scatter() / truths[running->node].compute_share;
    for (size_t unit = work.first; unit < work.last; ++unit) {
      if ((model.outline.units[unit].serves & work.wanted) != 0) running->busy_until += 1s * pace * seconds[unit];
      for (size_t output = 0; output < model.outline.outputs.size(); ++output) {
        if (model.outline.outputs[output].from_cut == unit + 1 && (work.wanted >> output & 1U) != 0)
          at(running->busy_until, [=, this] { answer(running, output, frame); });
      }
    }
    frame.bytes = 0;
    frame.stream = Stream::kOnly;
    for (size_t edge = 0; !running->stage.targets.empty() && edge < model.outline.edges.size(); ++edge) {
      if (model.outline.crosses(model.outline.edges[edge], work.last, work.wanted))
        frame.bytes += model.profile.edges[edge].bytes * scatter();
    }
    at(running->busy_until, [=, this] {
      running->report.runs += 1;
      running->report.compute_seconds += (clock.now() - start).count();
      if (exists(running)) forward(*running, frame);
    });
  }

  void answer(const StagePointer& running, size_t output, const Frame& frame) {
    Result result{running->stage.id, {}, frame.number, (clock.now() - frame.captured).count(), "none"};
    for (const Listener& listener : running->stage.listeners) {
      if (listener.output == output) result.requests.push_back(listener.request);
    }
    if (exists(running) && !result.requests.empty()) results_[running->node].push_back(std::move(result));
  }

  static constexpr double kScatter = 0.08;        ///< Of sizes and times, as a share.
  static constexpr Seconds kLongestBacklog = 2s;  ///< Stands for the bounded queues of real agents.

  Simulation& owner_;
  Topology topology_;
  Conditions nominal_;
  std::map<std::string, Card> models_;
  std::vector<Seconds> link_free_;
  std::mt19937 random_;
  std::multimap<Seconds, std::function<void()>> events_;
  std::map<std::string, Assignment> assignments_;
  std::map<std::string, StagePointer> stages_;
  std::map<size_t, std::vector<Result>> results_;
};

Simulation::Simulation(const Topology& topology, const std::vector<Card>& models, const Policy& policy, unsigned seed)
    : world_(std::make_unique<World>(*this, topology, models, policy, seed)) {}
Simulation::~Simulation() = default;

void Simulation::run_for(Seconds time) { world_->run_until(world_->clock.now() + time); }
Controller& Simulation::controller() { return world_->controller; }
Simulation::Truth& Simulation::truth(const std::string& node) {
  return world_->truths.at(*controller().topology().find(node));
}

}  // namespace saccade::fleet
