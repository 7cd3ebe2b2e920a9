#include "saccade/counting/live/session.h"

#include <format>

#include "saccade/counting/event_log.h"
#include "saccade/counting/live/coverage.h"
#include "saccade/counting/stream_analyser.h"

namespace saccade::live {
namespace {

using counting::FrameResult;

constexpr size_t kRecentStretches = 300;
constexpr size_t kMostInFlight = 4;
constexpr int kAlertWidth = 1280;

CountedThings things_counted(const CameraSpec& spec, const inference::ClassChoice& classes) {
  CountedThings things;
  for (const events::Line& line : spec.site.lines) things.places.push_back({line.name, "line"});
  for (const events::Zone& zone : spec.site.zones) things.places.push_back({zone.name, "zone"});
  if (spec.site.lines.empty()) things.places.push_back({"", "objects"});
  for (size_t label = 0; label < classes.wanted.size(); ++label) {
    if (spec.counted.detected && classes.wanted[label]) things.classes.push_back(classes.names[label]);
  }
  if (spec.counted.unknown) things.classes.emplace_back("unknown");
  return things;
}

/// Passes on what each frame has brought: to the log, the alert rules and the shared status.
class Reporter {
 public:
  Reporter(const Session& session, const counting::StreamAnalyser& analyser)
      : session_(session),
        spec_(session.spec),
        analyser_(analyser),
        legend_{spec_.site, session.detector.traits().classes.names},
        coverage_(spec_.name, session.after_gap, things_counted(spec_, session.detector.traits().classes)),
        snapshots_(spec_.site),
        alerts_(session.alerts) {}

  void add(FrameResult result) {
    std::erase_if(result.events, [&](const events::Event& event) { return !counting::is_notable(event, spec_.site); });
    if (result.frame) {
      look_at(result);
      account_for(result);
    } else {
      post(coverage_.finish());
    }
    snapshots_.see(result);
    for (const events::Event& event : result.events) tell(event);
    snapshots_.forget(result.tracks.ended);
    for (const auto& [kind, message] : alerts_.see(result)) {
      CameraEvent alert = CameraEvent::alert(coverage_.unix_time_of(result.frame->time), spec_.name, kind, message);
      alert.snapshot = tracked_frame_->jpeg(kAlertWidth);
      session_.camera_log.add(std::move(alert));
    }
  }

 private:
  // Boxes belong to the frame in which they were found, so a frame that was passed over is shown only at rest.
  void look_at(const FrameResult& result) {
    if (!result.view && tracked_frame_ && result.frame->time - tracked_frame_->frame.time < 1.5s) return;
    TrackedFrame tracked_frame{*result.frame};
    for (const tracking::Observation& seen : result.tracks.observations) {
      if (seen.at.frame == result.frame->index)
        tracked_frame.objects.emplace_back(seen, legend_.class_name(seen.label));
    }
    tracked_frame_ = std::make_shared<TrackedFrame>(std::move(tracked_frame));
  }

  void account_for(const FrameResult& result) {
    const Seconds latency = spec_.reading.clock->now() - result.frame->arrival;
    const Seconds arrival = unix_time() - latency;
    const double gflops = result.gflops;
    const auto [delay, dropped, quiet] = session_.feed.backlog();
    least_delay_ = std::min(least_delay_, delay);
    if (result.analysed)
      session_.camera_log.add(spec_.name, {arrival, result.frame->time, latency, result.configuration, gflops});
    CountsByPlace counted;
    for (const events::Event& event : result.events) {
      if (event.is_arrival()) ++counted[spec_.site.gate_name(event.gate)];
      if (event.kind == events::Event::Kind::kObject) ++counted[""];
    }
    const std::optional<CoveredSpan> stretch =
        coverage_.add({result.frame->time, arrival, result.configuration,
                       result.analysed ? std::optional(latency) : std::nullopt, counted, dropped, quiet});
    if (stretch) post(*stretch);

    const std::scoped_lock lock(session_.shared.mutex);
    CameraStatus& status = session_.shared.status;
    if (std::exchange(status.state, CameraStatus::State::kLive) == CameraStatus::State::kDown)
      session_.camera_log.add(CameraEvent::alert(arrival, spec_.name, "up", "The camera is back"));
    status.problem.clear();
    status.untrusted_fingerprint.clear();
    status.tracked_frame = tracked_frame_;
    status.on_substream = session_.feed.on_substream();
    status.configuration = result.configuration;
    status.dropped_frames += dropped - std::exchange(dropped_, dropped);
    status.gflops += gflops;
    if (!result.analysed) return;
    status.latency_sum += latency;
    ++status.latencies[std::ranges::lower_bound(kLatencyBounds, latency.count()) - kLatencyBounds.begin()];
  }

  void post(const CoveredSpan& stretch) {
    session_.camera_log.add(stretch);
    std::vector<std::string> current = warnings();
    const std::scoped_lock lock(session_.shared.mutex);
    std::deque<CoveredSpan>& recent = session_.shared.recent;
    recent.push_back(stretch);
    if (recent.size() > kRecentStretches) recent.pop_front();
    CameraStatus& status = session_.shared.status;
    const AnalysisTotals& effort = stretch.effort;
    if (effort.analysed_frames > 0) status.latency = effort.latency / effort.analysed_frames;
    if (least_delay_ < Seconds::max()) status.standing_delay = std::exchange(least_delay_, Seconds::max());
    status.occupancy = alerts_.occupancy();
    status.warnings = std::move(current);
  }

  [[nodiscard]] std::vector<std::string> warnings() const {
    std::vector<std::string> all;
    if (!session_.feed.warning().empty()) all.push_back(session_.feed.warning());
    const counting::CountDiagnosis diagnosis = analyser_.diagnosis();
    for (const std::string& finding : diagnosis.unrecognised)
      all.push_back(finding + "; add 'unknown' to its classes to count such motion");
    if (diagnosis.small_objects) all.emplace_back("small objects are being missed; move the line nearer to the camera");
    if (diagnosis.unfollowed_share) all.emplace_back("objects move too far between frames, so counts may be low");
    return all;
  }

  void tell(const events::Event& event) {
    output::Json details = counting::describe(event, legend_);
    const std::string kind = details.at("event");
    details.erase("event");
    details.erase("time");
    if (event.speeding) {
      const events::SpeedUnit& unit = spec_.site.speed_unit;
      details["message"] = std::format("{} at {}, over the limit of {}", legend_.class_name(event.label),
                                       unit.text(event.speed_kmh), unit.exact_text(*spec_.site.speed_limit_kmh));
    }
    session_.camera_log.add(
        {coverage_.unix_time_of(event.time), spec_.name, kind, std::move(details), snapshots_.take(event)});
  }

  const Session& session_;
  const CameraSpec& spec_;
  const counting::StreamAnalyser& analyser_;
  counting::Legend legend_;
  Coverage coverage_;
  Snapshots snapshots_;
  Alerts& alerts_;
  std::shared_ptr<const TrackedFrame> tracked_frame_;
  int64_t dropped_ = 0;
  Seconds least_delay_ = Seconds::max();
};

}  // namespace

void run(const Session& session) {
  const CameraSpec& spec = session.spec;
  const media::VideoInfo& video = session.feed.info();
  const bool whole_frame = spec.task == sampling::Task::kPose;
  counting::StreamAnalyser analyser({.name = spec.name,
                                     .stream = {spec.task, video.size, video.header_rate, spec.site, whole_frame},
                                     .counted = spec.counted},
                                    spec.policy, session.detector);
  Reporter reporter(session, analyser);
  counting::StageTimes& times = analyser.times();
  media::Demand demand = analyser.demand();
  const auto complete_all = [&] {
    while (analyser.in_flight() > 0) {
      FrameResult result = analyser.complete(session.most_effort);
      demand = result.next_demand;
      times.run(counting::Stage::kWrite, [&] { reporter.add(std::move(result)); });
    }
  };
  while (const auto frame = times.run(counting::Stage::kDecode, [&] { return session.feed.next(demand); })) {
    analyser.begin(*frame);
    // Frames that are waiting already go to the detector together. A judge of stillness must know the latest result.
    const bool more_waiting = session.feed.backlog().delay * demand.frames_per_second.value_or(1) > 1s;
    if (!more_waiting || demand.judge != nullptr || analyser.in_flight() == kMostInFlight) complete_all();
  }
  complete_all();
  reporter.add(analyser.finish());
}

}  // namespace saccade::live
