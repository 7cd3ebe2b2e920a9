#include "saccade/fleet/agent.h"

#include "saccade/base/error.h"
#include "saccade/base/thread_budget.h"
#include "saccade/fleet/analysis_host.h"
#include "saccade/fleet/detection_worker.h"
#include "saccade/fleet/profiling.h"
#include "saccade/fleet/protocol_sockets.h"
#include "saccade/fleet/running_stage.h"
#include "saccade/net/interfaces.h"
#include "saccade/output/json.h"

namespace saccade::fleet {
namespace {

class Agent {
 public:
  Agent(const AgentOptions& options, const net::Address& listen, const std::string& own_host, const Context& context)
      : options_(options),
        context_(context),
        clock_(*context.clock),
        mesh_(options.key),
        control_(mesh_, options.controller, kLargestControlMessage, clock_,
                 [this](const std::string& line) { log(line); }),
        inbox_(mesh_.listen(listen, kLargestFrameMessage)),
        address_(options.advertise.value_or(net::Address{listen.is_wildcard() ? own_host : listen.host, inbox_.port()})
                     .text()) {}

  void run() {
    // A new connection raises no event, so it polls for a while after each assignment.
    constexpr Seconds kConnectTime = 1s, kPollPeriod = 10ms;
    while (!context_.stopped()) {
      wakeup_.clear();
      while (const std::optional<net::Socket::Message> message = inbox_.receive()) guarded([&] { receive(*message); });
      while (const std::optional<Message> message = control_.receive()) guarded([&] { on_control_message(*message); });
      detections_.send_replies(inbox_);
      analyses_.take_results(std::bind_front(&Agent::on_analysis_result, this));
      std::vector<net::Socket*> sockets{control_.socket(), &inbox_};
      bool settled = true;
      for (const auto& [id, running] : stages_) {
        for (const StageEvent::Answer& answer : running->poll(sockets)) on_answer(running->stage(), answer);
        settled = settled && running->is_ready();
      }
      for (auto& [node, sender] : neighbours_) {
        sender.poll();
        if (sender.socket() != nullptr) sockets.push_back(sender.socket());
      }
      std::erase_if(stopping_, [](const std::unique_ptr<RunningStage>& running) { return running->stop(); });
      if (const std::optional<Message> fetch = models_.next_fetch(clock_.now())) control_.send(*fetch);
      if (control_.until_heartbeat() <= 0s || (!std::exchange(settled_, settled) && settled)) report();
      const bool connecting = !settled || clock_.now() - assigned_at_ < kConnectTime;
      net::Socket::wait(sockets, connecting ? kPollPeriod : control_.until_heartbeat(), wakeup_.descriptor);
    }
  }

 private:
  void guarded(const auto& work) {
    try {
      work();
    } catch (const std::exception& error) {
      log_once(error.what());
    }
  }

  void log(const std::string& line) const { options_.log(std::format("{}: {}", options_.name, line)); }
  void log_once(const std::string& line) {
    if (std::exchange(last_logged_, line) != line) log(line);
  }

  void receive(const net::Socket::Message& received) {
    Message message = decode(received.body);
    if (detections_.take(received.peer, message)) return;
    if (message.kind == Message::Kind::kPing) {
      inbox_.send(encode({.kind = Message::Kind::kPong, .captured = clock_.now(), .sent = message.sent}),
                  received.peer);
    } else if (const auto running = stages_.find(message.subject); running != stages_.end()) {
      running->second->receive(std::move(message), received.peer);
    } else {
      inbox_.send(encode({Message::Kind::kAck}), received.peer);
    }
  }

  void on_control_message(const Message& message) {
    if (message.kind == Message::Kind::kChunk) models_.receive(message);
    if (message.kind == Message::Kind::kRefusal) apply({}, 0);
    if (message.kind == Message::Kind::kAssignment) apply(assignment_in(message), message.number);
  }

  void apply(Assignment assignment, int64_t number) {
    const Assignment before = std::exchange(assignment_, std::move(assignment));
    assignment_number_ = number;
    assigned_at_ = clock_.now();
    if (assignment_.broker != before.broker)
      mqtt_ = assignment_.broker.host.empty() ? nullptr : std::make_unique<net::MqttClient>(assignment_.broker, "");

    analyses_.apply(assignment_);
    detections_.offer_only(assignment_.cores);
    auto former = std::exchange(stages_, {});
    for (const Stage& stage : assignment_.stages) {
      std::unique_ptr<RunningStage>& running = stages_[stage.id];
      if (const auto same = former.find(stage.id); same != former.end() && same->second->stage().work == stage.work)
        running = std::move(former.extract(same).mapped());
      if (!running) running = start_stage(stage);
      running->update(stage, assignment_.slowdown);
    }
    for (auto& [id, running] : former) stopping_.push_back(std::move(running));

    std::erase_if(neighbours_, [&](const auto& entry) { return !assignment_.neighbours.contains(entry.first); });
    for (const auto& [node, address] : assignment_.neighbours)
      neighbours_.try_emplace(node, mesh_, clock_).first->second.set_target({"", address});
  }

  std::unique_ptr<RunningStage> start_stage(const Stage& stage) {
    std::unique_ptr<StageWorker> worker;
    if (stage.work.role != Stage::Role::kRelay)
      worker = std::make_unique<StageWorker>(stage.work, models_, options_.runtime, context_, wakeup_);
    return std::make_unique<RunningStage>(std::move(worker), mesh_, inbox_, clock_);
  }

  void on_answer(const Stage& stage, const StageEvent::Answer& answer) {
    Result result{stage.id, {}, answer.frame, answer.latency.count(), answer.label, answer.score};
    for (const Listener& listener : stage.listeners) {
      if (listener.output != answer.output) continue;
      result.requests.push_back(listener.request);
      publish(result, listener.request, listener.tenant, stage.work.camera, answer.task);
    }
    keep(std::move(result));
  }

  void on_analysis_result(const AnalysisOrder& order, Result result) {
    for (const AnalysisOrder::Subscriber& subscriber : order.subscribers) {
      if (std::ranges::count(result.requests, subscriber.request) > 0)
        publish(result, subscriber.request, subscriber.tenant, order.work.camera, subscriber.task);
    }
    keep(std::move(result));
  }

  void keep(Result result) {
    constexpr size_t kMostParts = 10'000;  // results, objects and lines; keeps a report within kLargestControlMessage
    const size_t parts = 1 + result.answer.objects.size() + result.answer.totals.size();
    if (result.requests.empty() || result_parts_ + parts > kMostParts) return;
    result_parts_ += parts;
    results_.push_back(std::move(result));
  }

  void publish(const Result& result, int64_t request, const std::string& tenant, const std::string& camera,
               const std::string& task) {
    if (!mqtt_ || mqtt_->connection() == 0) return;
    output::Json json{{"request", request}, {"camera", camera}, {"task", task}, {"frame", result.frame}};
    json.update(result.label.empty()
                    ? json_of(result.answer)
                    : output::Json{{"label", result.label}, {"score", output::rounded(result.score, 3)}});
    json["latency_ms"] = output::rounded(1000 * result.seconds, 1);
    mqtt_->publish(std::format("{}/fleet/{}/{}", assignment_.topic, tenant, request),
                   json.dump(-1, ' ', false, output::Json::error_handler_t::replace), false);
  }

  /// One at a time, so that they do not slow each other down.
  void time_models(Report& report) {
    constexpr Seconds kRetryAfter = 30s;  // a model that fails to load should not keep a core busy
    try {
      if (timing_.valid() && timing_.wait_for(0s) == std::future_status::ready) {
        unit_seconds_[timed_model_] = timing_.get().unit_seconds;
        timing_problem_.clear();
      }
    } catch (const std::exception& error) {
      retime_at_[timed_model_] = clock_.now() + kRetryAfter;
      timing_problem_ = std::string("a model cannot run here: ") + error.what();
      log_once(timing_problem_);
    }
    for (const std::string& digest : assignment_.models) {
      if (const auto timed = unit_seconds_.find(digest); timed != unit_seconds_.end()) {
        for (const double seconds : timed->second)
          report.unit_seconds[digest].push_back(seconds * assignment_.slowdown);
      } else if (!timing_.valid() && clock_.now() >= retime_at_[digest]) {
        timed_model_ = digest;
        timing_ = std::async(std::launch::async,
                             [this, digest] { return profile_of(*models_.get(digest, context_), options_.runtime); });
      }
    }
  }

  void measure_traffic(Report& report) {
    constexpr Seconds kWindow = 2s;  // spans several frames of a slow camera
    if (assignment_.interface.empty()) return;
    const std::optional<uint32_t> bytes = net::bytes_sent_by(assignment_.interface);
    if (!bytes) report.problem = "there is no network interface " + assignment_.interface;
    if (bytes) sent_.emplace_back(clock_.now(), *bytes);
    while (!sent_.empty() && clock_.now() - sent_.front().first > kWindow) sent_.pop_front();
    if (sent_.size() > 1)
      report.traffic =
          8.0 * (sent_.back().second - sent_.front().second) / (sent_.back().first - sent_.front().first).count();
  }

  void report() {
    Report report{options_.name, address_, {}, std::exchange(results_, {})};
    result_parts_ = 0;
    analyses_.add_to(report);
    for (const auto& [id, running] : stages_) report.stages.push_back(running->take_report());
    for (const auto& [node, sender] : neighbours_) {
      if (sender.is_cut()) report.unreachable.push_back(node);
    }
    time_models(report);
    report.problem = mqtt_ && mqtt_->connection() == 0 ? "MQTT: " + mqtt_->problem() : timing_problem_;
    measure_traffic(report);
    control_.send_heartbeat(heartbeat_of(report, assignment_number_));
  }

  const AgentOptions& options_;
  const Context& context_;
  const Clock& clock_;
  net::Mesh mesh_;
  WorkerSocket control_;
  net::Socket inbox_;
  std::string address_;
  Wakeup wakeup_;
  DetectionWorker detections_{usable_cpus(), wakeup_};
  AnalysisHost analyses_{options_.key, options_.runtime};
  ModelCache models_;
  Assignment assignment_;
  int64_t assignment_number_ = 0;
  std::map<std::string, std::unique_ptr<RunningStage>> stages_;
  std::vector<std::unique_ptr<RunningStage>> stopping_;
  std::map<std::string, FrameSender> neighbours_;
  std::unique_ptr<net::MqttClient> mqtt_;
  std::vector<Result> results_;
  size_t result_parts_ = 0;
  std::map<std::string, std::vector<double>> unit_seconds_;
  std::map<std::string, Seconds> retime_at_;
  std::deque<std::pair<Seconds, uint32_t>> sent_;
  Seconds assigned_at_ = clock_.now();
  bool settled_ = true;
  std::string last_logged_, timed_model_, timing_problem_;
  std::future<Profile> timing_;
};

}  // namespace

void run_agent(const AgentOptions& options, const Context& context) {
  // At boot, the network or the controller's name may come later than we do.
  std::optional<std::string> own_host = net::own_host_toward(options.controller);
  if (!own_host) options.log(std::format("{}: there is no way to {} yet", options.name, options.controller.host));
  while (!own_host && context.stop->sleep(1s)) own_host = net::own_host_toward(options.controller);
  if (own_host) Agent(options, options.listen.value_or(net::Address{*own_host, 0}), *own_host, context).run();
}

}  // namespace saccade::fleet
