#include "saccade/counting/live/reporter.h"

#include "saccade/counting/event_log.h"

namespace saccade::live {
namespace {

using counting::FrameResult;

constexpr size_t kRecentStretches = 300;
constexpr int kAlertWidth = 1280, kCardWidth = 320;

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

std::vector<std::string> classes_kept(const CameraSpec& spec, const inference::ClassChoice& classes) {
  std::vector<std::string> names = classes.names;
  for (size_t label = 0; label < names.size(); ++label) {
    if (!spec.counted.detected || !classes.wanted[label]) names[label].clear();
  }
  return names;
}

void rename_places(std::deque<CoveredSpan>& stretches, const events::Site& before, const events::Site& after) {
  std::map<std::string, std::string> names;
  const std::vector<std::optional<size_t>> former = former_gates(before, after);
  for (size_t gate = 0; gate < after.gates(); ++gate) {
    if (former[gate]) names[before.gate_name(*former[gate])] = after.gate_name(gate);
  }
  const auto new_name = [&](const std::string& name) { return names.contains(name) ? names.at(name) : name; };
  for (CoveredSpan& stretch : stretches) {
    CountedThings things = *stretch.things;
    for (Place& place : things.places) place.name = new_name(place.name);
    stretch.things = std::make_shared<CountedThings>(std::move(things));
    for (const auto& [name, count] : std::exchange(stretch.counted, {})) stretch.counted[new_name(name)] += count;
  }
}

}  // namespace

Reporter::Reporter(const Session& session, const counting::StreamAnalyser& analyser)
    : session_(session),
      spec_(session.spec),
      analyser_(analyser),
      legend_{spec_->site.shifted(session.follower.offset()), session.detector.traits().classes.names},
      things_(things_counted(*spec_, session.detector.traits().classes)),
      coverage_(spec_->name, session.after_gap, things_),
      snapshots_(legend_.site),
      tracks_(spec_->name, session.feed.info().size, classes_kept(*spec_, session.detector.traits().classes)),
      dropped_(session.feed.backlog().dropped) {}

bool Reporter::add(FrameResult result) {
  std::erase_if(result.events, [&](const events::Event& event) { return !counting::is_notable(event, site()); });
  for (const tracking::Observation& seen : result.tracks.observations) labels_[seen.track] = seen.label;
  for (const tracking::TrackId track : result.tracks.ended) labels_.erase(track);
  if (result.frame) {
    look_at(result);
    account_for(result);
    now_ = coverage_.unix_time_of(result.frame->time);
  } else {
    post(coverage_.finish());
  }
  snapshots_.see(result);
  for (const events::Event& event : result.events) tell(event);
  snapshots_.forget(result.tracks.ended);
  for (const Alerts::Alert& alert : session_.alerts.see(result, legend_.classes, now_)) tell(alert);
  const ViewFollower& follower = session_.follower;
  if (auto chunk = tracks_.add(result, coverage_.unix_time_of(0s), follower.offset().in(session_.feed.info().size),
                               follower.moved()))
    session_.camera_log.add(std::move(*chunk));
  return result.frame && follow_view(result);
}

bool Reporter::follow_view(const FrameResult& result) {
  ViewFollower& follower = session_.follower;
  if (session_.changes.anchor_anew.exchange(false) || site().gates() == 0) follower.anchor_anew();
  const bool was_moved = follower.moved();
  const bool shifted = site().gates() > 0 && follower.see(result, now_);
  if (follower.moved() && !was_moved)
    tell({"moved",
          "The view has changed, so lines and zones may be out of place. Counts are marked until they are checked"});
  if (shifted) legend_.site = spec_->site.shifted(follower.offset());
  return shifted;
}

void Reporter::take_change() {
  post(coverage_.finish());
  const SpecChanges::Spec before = std::exchange(spec_, session_.changes.take(session_.camera_log));
  legend_.site = spec_->site.shifted(session_.follower.offset());
  things_ = things_counted(*spec_, session_.detector.traits().classes);
  coverage_.set_things(things_);
  session_.alerts.change(*spec_);
  const std::scoped_lock lock(session_.shared.mutex);
  rename_places(session_.shared.recent, before->site, spec_->site);
}

std::map<std::string, std::map<std::string, int>> Reporter::present() const {
  std::map<std::string, int> none;
  for (const std::string& name : things_.classes) none[name] = 0;
  std::map<std::string, std::map<std::string, int>> counts{{"", none}};
  for (const auto& [track, label] : labels_) ++counts[""][legend_.class_name(label)];
  for (size_t zone = 0; zone < site().zones.size(); ++zone) {
    std::map<std::string, int>& inside = counts[site().zones[zone].name] = none;
    for (const auto& [label, count] : session_.alerts.inside(zone))
      inside[legend_.class_name(label)] += static_cast<int>(count);
  }
  return counts;
}

void Reporter::log(CameraEvent camera_event) {
  if (session_.follower.moved()) camera_event.details["camera_moved"] = true;
  if (camera_event.snapshot.empty() && tracked_frame_)
    camera_event.snapshot = tracked_frame_->jpeg(camera_event.is_alert() ? kAlertWidth : kCardWidth);
  session_.recorder.keep(spec_->recording.around(camera_event.time));
  session_.camera_log.add(std::move(camera_event));
}

void Reporter::tell(const Alerts::Alert& alert) {
  CameraEvent told = CameraEvent::alert(alert.cause ? coverage_.unix_time_of(alert.cause->time) : now_, spec_->name,
                                        alert.kind, alert.message);
  if (alert.cause) {
    told.details.update(counting::describe(*alert.cause, legend_));
    told.details.erase("event");
    told.details.erase("time");
    told.details.update({{"rule", alert.rule}, {"merged", alert.merged}});
  }
  log(std::move(told));
}

// Boxes belong to the frame in which they were found, so a frame that was passed over is shown only at rest.
void Reporter::look_at(const FrameResult& result) {
  if (!result.view && tracked_frame_ && result.frame->time - tracked_frame_->frame.time < 1.5s) return;
  TrackedFrame tracked_frame{*result.frame};
  for (const tracking::Observation& seen : result.tracks.observations) {
    if (seen.at.frame == result.frame->index) tracked_frame.objects.emplace_back(seen, legend_.class_name(seen.label));
  }
  tracked_frame_ = std::make_shared<TrackedFrame>(std::move(tracked_frame));
}

void Reporter::account_for(const FrameResult& result) {
  const Seconds latency = spec_->reading.clock->now() - result.frame->arrival;
  const Seconds arrival = unix_time() - latency;
  const double gflops = result.gflops;
  const auto [delay, dropped, quiet] = session_.feed.backlog();
  if (result.analysed)
    session_.camera_log.add(spec_->name, Analysis{arrival, result.frame->time, latency, result.configuration, gflops});
  CountsByPlace counted;
  for (const events::Event& event : result.events) {
    if (event.is_arrival()) ++counted[spec_->site.gate_name(event.gate)];
    if (event.kind == events::Event::Kind::kObject) ++counted[""];
  }
  const std::optional<CoveredSpan> stretch = coverage_.add({result.frame->time, arrival, result.configuration,
                                                            result.analysed ? std::optional(latency) : std::nullopt,
                                                            counted, dropped, quiet, session_.follower.moved()});
  if (stretch) post(*stretch);

  const std::scoped_lock lock(session_.shared.mutex);
  CameraStatus& status = session_.shared.status;
  if (std::exchange(status.state, CameraStatus::State::kLive) == CameraStatus::State::kDown)
    log(CameraEvent::alert(arrival, spec_->name, "up", "The camera is back"));
  status.problem.clear();
  status.untrusted_fingerprint.clear();
  status.tracked_frame = tracked_frame_;
  status.on_substream = session_.feed.on_substream();
  status.configuration = result.configuration;
  status.dropped_frames += dropped - std::exchange(dropped_, dropped);
  status.gflops += gflops;
  CameraLoad& load = session_.shared.load;
  const Seconds step = result.frame->time - std::exchange(video_time_, result.frame->time).value_or(result.frame->time);
  load.least_delay = std::min(delay, load.least_delay.value_or(delay));
  load.effort_seconds += std::exchange(load.configuration, result.configuration).effort() * step.count();
  load.wish = result.wish;
  load.gflops += gflops;
  if (!result.analysed) return;
  status.latency_sum += latency;
  ++status.latencies[std::ranges::lower_bound(kLatencyBounds, latency.count()) - kLatencyBounds.begin()];
}

void Reporter::post(const CoveredSpan& stretch) {
  session_.camera_log.add(stretch);
  std::vector<std::string> current = warnings();
  const std::scoped_lock lock(session_.shared.mutex);
  std::deque<CoveredSpan>& recent = session_.shared.recent;
  recent.push_back(stretch);
  if (recent.size() > kRecentStretches) recent.pop_front();
  CameraStatus& status = session_.shared.status;
  const AnalysisTotals& effort = stretch.effort;
  if (effort.analysed_frames > 0) status.latency = effort.latency / effort.analysed_frames;
  status.occupancy = session_.alerts.occupancy();
  status.present = present();
  status.shift = session_.follower.shift();
  status.moved = session_.follower.moved();
  status.warnings = std::move(current);
}

std::vector<std::string> Reporter::warnings() const {
  std::vector<std::string> all;
  if (!session_.feed.warning().empty()) all.push_back(session_.feed.warning());
  if (std::string problem = session_.recorder.problem(); !problem.empty()) all.push_back(std::move(problem));
  const counting::CountDiagnosis diagnosis = analyser_.diagnosis();
  for (const std::string& finding : diagnosis.unrecognised)
    all.push_back(finding + "; add 'unknown' to its classes to count such motion");
  if (diagnosis.small_objects) all.emplace_back("small objects are being missed; move the line nearer to the camera");
  if (diagnosis.unfollowed_share) all.emplace_back("objects move too far between frames, so counts may be low");
  return all;
}

void Reporter::tell(const events::Event& event) {
  output::Json details = counting::describe(event, legend_);
  const std::string kind = details.at("event");
  details.erase("event");
  details.erase("time");
  if (event.speeding) {
    const events::SpeedUnit& unit = spec_->site.speed_unit;
    details["message"] = std::format("{} at {}, over the limit of {}", legend_.class_name(event.label),
                                     unit.text(event.speed_kmh), unit.exact_text(*spec_->site.speed_limit_kmh));
  }
  log({coverage_.unix_time_of(event.time), spec_->name, kind, std::move(details), snapshots_.take(event)});
}

}  // namespace saccade::live
