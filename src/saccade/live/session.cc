#include "saccade/live/session.h"

#include <format>

#include "saccade/live/coverage.h"
#include "saccade/watch/attention.h"
#include "saccade/watch/counting.h"
#include "saccade/watch/event_log.h"

namespace saccade::live {
namespace {

using watch::Step;

constexpr size_t kRecentStretches = 300;
constexpr int kAlertWidth = 1280;

CountedThings things_counted(const CameraSpec& spec, const models::ClassChoice& classes) {
  CountedThings things;
  for (const analytics::Line& line : spec.site.lines) things.places.push_back({line.name, "line"});
  for (const analytics::Zone& zone : spec.site.zones) things.places.push_back({zone.name, "zone"});
  if (spec.site.lines.empty()) things.places.push_back({"", "objects"});
  for (size_t label = 0; label < classes.wanted.size(); ++label) {
    if (spec.counted.detected && classes.wanted[label]) things.classes.push_back(classes.names[label]);
  }
  if (spec.counted.unknown) things.classes.emplace_back("unknown");
  return things;
}

/// Tells the journal and the noticeboard what each step has brought.
class Report final : public watch::Operator {
 public:
  Report(const Session& session, const std::optional<watch::Counting>& counting)
      : session_(session),
        spec_(session.spec),
        counting_(counting),
        legend_{spec_.site, session.detector.traits().classes.names},
        coverage_(spec_.name, session.after_gap, things_counted(spec_, session.detector.traits().classes)),
        snapshots_(spec_.site),
        alerts_(session.alerts),
        gflops_(session.detector.gflops()) {}
  [[nodiscard]] std::string_view name() const override { return "report"; }

  void process(Step& step) override {
    std::erase_if(step.events, [&](const analytics::Event& event) { return !watch::is_notable(event, spec_.site); });
    if (step.frame) {
      look_at(step);
      account_for(step);
    } else {
      post(coverage_.finish());
    }
    snapshots_.see(step);
    for (const analytics::Event& event : step.events) tell(event);
    snapshots_.forget(step.tracks.ended);
    for (const auto& [kind, message] : alerts_.see(step)) {
      Happening alert = Happening::alert(coverage_.unix_time_of(step.frame->time), spec_.name, kind, message);
      alert.snapshot = sight_->jpeg(kAlertWidth);
      session_.journal.add(std::move(alert));
    }
  }

 private:
  // Boxes belong to the frame in which they were found, so a frame that was passed over is shown only at rest.
  void look_at(const Step& step) {
    if (!step.view && sight_ && step.frame->time - sight_->frame.time < 1.5s) return;
    Sight sight{*step.frame};
    for (const tracking::Sighting& seen : step.tracks.sightings) {
      if (seen.at.frame == step.frame->index) sight.objects.emplace_back(seen, legend_.class_name(seen.label));
    }
    sight_ = std::make_shared<Sight>(std::move(sight));
  }

  void account_for(const Step& step) {
    const Seconds latency = spec_.reading.clock->now() - step.frame->arrival;
    const Seconds arrival = unix_time() - latency;
    const double before = std::exchange(gflops_, session_.detector.gflops());
    const double gflops = gflops_ - before;
    const auto [delay, dropped] = session_.feed.backlog();
    least_delay_ = std::min(least_delay_, delay);
    if (step.analysed)
      session_.journal.add(spec_.name, {arrival, step.frame->time, latency, step.configuration, gflops});
    CountsByPlace counted;
    for (const analytics::Event& event : step.events) {
      if (event.is_arrival()) ++counted[spec_.site.gate_name(event.gate)];
      if (event.kind == analytics::Event::Kind::kObject) ++counted[""];
    }
    const std::optional<Stretch> stretch =
        coverage_.add({step.frame->time, arrival, step.configuration,
                       step.analysed ? std::optional(latency) : std::nullopt, counted, dropped});
    if (stretch) post(*stretch);

    const std::scoped_lock lock(session_.board.mutex);
    CameraStatus& status = session_.board.status;
    if (std::exchange(status.state, CameraStatus::State::kLive) == CameraStatus::State::kDown)
      session_.journal.add(Happening::alert(arrival, spec_.name, "up", "The camera is back"));
    status.problem.clear();
    status.untrusted_fingerprint.clear();
    status.sight = sight_;
    status.on_substream = session_.feed.on_substream();
    status.configuration = step.configuration;
    status.dropped_frames += dropped - std::exchange(dropped_, dropped);
    status.gflops += gflops;
    if (!step.analysed) return;
    status.latency_sum += latency;
    ++status.latencies[std::ranges::lower_bound(kLatencyBounds, latency.count()) - kLatencyBounds.begin()];
  }

  void post(const Stretch& stretch) {
    session_.journal.add(stretch);
    std::vector<std::string> current = warnings();
    const std::scoped_lock lock(session_.board.mutex);
    std::deque<Stretch>& recent = session_.board.recent;
    recent.push_back(stretch);
    if (recent.size() > kRecentStretches) recent.pop_front();
    CameraStatus& status = session_.board.status;
    const Effort& effort = stretch.effort;
    if (effort.analysed_frames > 0) status.latency = effort.latency / effort.analysed_frames;
    if (least_delay_ < Seconds::max()) status.standing_delay = std::exchange(least_delay_, Seconds::max());
    status.occupancy = alerts_.occupancy();
    status.warnings = std::move(current);
  }

  [[nodiscard]] std::vector<std::string> warnings() const {
    std::vector<std::string> all;
    if (!session_.feed.warning().empty()) all.push_back(session_.feed.warning());
    if (!counting_) return all;
    for (const std::string& finding : counting_->unrecognised())
      all.push_back(finding + "; add 'unknown' to its classes to count such motion");
    if (counting_->closer.findings().is_worrying())
      all.emplace_back("small objects are being missed; move the line nearer to the camera");
    if (counting_->pace.is_worrying()) all.emplace_back("objects move too far between frames, so counts may be low");
    return all;
  }

  void tell(const analytics::Event& event) {
    output::Json details = watch::describe(event, legend_);
    const std::string kind = details.at("event");
    details.erase("event");
    details.erase("time");
    if (event.speeding) {
      const analytics::SpeedUnit& unit = spec_.site.speed_unit;
      details["message"] = std::format("{} at {}, over the limit of {}", legend_.class_name(event.label),
                                       unit.text(event.speed_kmh), unit.exact_text(*spec_.site.speed_limit_kmh));
    }
    session_.journal.add(
        {coverage_.unix_time_of(event.time), spec_.name, kind, std::move(details), snapshots_.take(event)});
  }

  const Session& session_;
  const CameraSpec& spec_;
  const std::optional<watch::Counting>& counting_;
  watch::Legend legend_;
  Coverage coverage_;
  Snapshots snapshots_;
  Alerts& alerts_;
  std::shared_ptr<const Sight> sight_;
  double gflops_;
  int64_t dropped_ = 0;
  Seconds least_delay_ = Seconds::max();
};

}  // namespace

void run(const Session& session) {
  const CameraSpec& spec = session.spec;
  const media::VideoInfo& video = session.feed.info();
  std::optional<watch::Attention> attention;
  bool ended = false;
  engine::Graph<Step> graph(spec.name, "decode", [&]() -> std::optional<Step> {
    if (ended) return std::nullopt;
    attention->gaze().limit(session.most_effort);
    Step step{session.feed.next(attention->demand())};
    ended = !step.frame;
    if (step.frame) session.lane.set_arrival(step.frame->arrival);
    return step;
  });
  const bool pose = spec.task == adapt::Task::kPose;
  attention.emplace(graph, spec.policy, adapt::Subject{spec.task, video.size, video.header_rate, spec.site, pose},
                    session.detector);
  std::optional<watch::Counting> counting;
  if (pose) {
    graph.add<watch::Analyse>(spec.site, video.size);
  } else {
    counting.emplace(graph, spec.site, video.size, session.detector, attention->gaze(), spec.counted);
  }
  graph.add<Report>(session, counting);
  graph.run();
}

}  // namespace saccade::live
