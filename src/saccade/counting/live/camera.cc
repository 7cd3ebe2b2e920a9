#include "saccade/counting/live/camera.h"

#include "saccade/base/error.h"
#include "saccade/counting/live/session.h"
#include "saccade/media/record_stream.h"

namespace saccade::live {

using enum CameraStatus::State;

Camera::Camera(CameraSpec spec, DetectorMaker make_detector, CameraLog& log, std::string after_gap,
               const Camera* predecessor)
    : name_(spec.name),
      changes_(std::make_shared<const CameraSpec>(std::move(spec))),
      make_detector_(std::move(make_detector)),
      log_(log),
      recorder_(log.recorder_for(name_)) {
  set_recording(this->spec()->recording);
  if (predecessor != nullptr) {
    if (predecessor->spec()->source == this->spec()->source)
      shared_.status.tracked_frame = predecessor->status().tracked_frame;
    shared_.recent = predecessor->recent();
    shared_.status.present = predecessor->status().present;
  }
  done_ = std::async(std::launch::async, &Camera::keep_watching, this, std::move(after_gap),
                     predecessor != nullptr ? predecessor->done_ : std::shared_future<void>());
}

Camera::~Camera() {
  stop();
  done_.wait();
}

void Camera::set_recording(const RecordingRules& rules) {
  constexpr Seconds kLatestEvent = 8s;  // still video is decoded late, and frames may wait
  recorder_->set_mode(rules.mode, rules.before + kLatestEvent);
}

void Camera::change(CameraSpec spec) {
  const events::Site before = this->spec()->site;
  const std::vector<std::optional<size_t>> former = former_gates(before, spec.site);
  for (size_t gate = 0; gate < former.size() && status().moved; ++gate) {
    if (!former[gate] || before.gate_points(*former[gate]) != spec.site.gate_points(gate)) anchor_anew();
  }
  set_recording(spec.recording);
  changes_.post(std::make_shared<const CameraSpec>(std::move(spec)));
}

CameraStatus Camera::status() const {
  const std::scoped_lock lock(shared_.mutex);
  CameraStatus status = shared_.status;
  if (!recording_problem_.empty() && status.state == kLive)
    status.warnings.push_back("its main stream is not being recorded: " + recording_problem_);
  return status;
}

CameraLoad Camera::take_load() {
  const std::scoped_lock lock(shared_.mutex);
  CameraLoad load =
      std::exchange(shared_.load, {.configuration = shared_.load.configuration, .wish = shared_.load.wish});
  load.camera = name_;
  return load;
}

std::deque<CoveredSpan> Camera::recent() const {
  const std::scoped_lock lock(shared_.mutex);
  return shared_.recent;
}

void Camera::keep_watching(std::string after_gap, std::shared_future<void> predecessor) {
  if (predecessor.valid()) std::exchange(predecessor, {}).wait();
  constexpr Seconds kFirstPause = 0.5s;
  constexpr Seconds kLongestPause = 10s;
  const DetectorMaker make_detector = std::move(make_detector_);  // so that what it holds ends with this thread
  const SpecChanges::Spec first = changes_.take(log_);
  const Clock& clock = *first->reading.clock;
  Alerts alerts(*first);
  const auto catch_up = [&] {
    while (const SpecChanges::Spec next = changes_.take(log_)) alerts.change(*next);
    return changes_.taken();
  };
  std::optional<ViewFollower> follower;
  // While the substream is analysed, the main stream is still the one to record.
  const bool has_two_streams = !first->substream.empty();
  const std::jthread recording = has_two_streams ? std::jthread([&] { keep_recording(*first); }) : std::jthread();
  for (Seconds pause = kFirstPause;; pause = std::min(2 * pause, kLongestPause)) {
    const Seconds start = clock.now();
    try {
      if (!follower) follower.emplace(name_, first->reading.name, log_);
      std::optional<Feed> feed;
      for (bool outdated = true; outdated; after_gap = "its settings were changed") {
        const SpecChanges::Spec spec = catch_up();
        const std::unique_ptr<inference::Detector> detector = make_detector(*spec, stop_);
        if (!feed) feed.emplace(*first, stop_, has_two_streams ? nullptr : recorder_);
        outdated = run(
            {spec, changes_, *feed, *detector, most_effort_, log_, shared_, alerts, *follower, *recorder_, after_gap});
      }
      if (feed->failure() || feed->info().live || first->reading.loop)
        throw Error("{}: {}", feed->info().name, feed->failure().value_or("the stream ended"));
      go_down(kEnded, "");
      break;
    } catch (const std::exception& error) {
      if (stop_.requested()) break;
      after_gap = error.what();
      const auto* untrusted = dynamic_cast<const media::UntrustedCertificate*>(&error);
      go_down(kDown, after_gap, untrusted != nullptr ? untrusted->fingerprint : "");
    }
    if (clock.now() - start > kLongestPause) pause = kFirstPause;
    if (!stop_.sleep(pause)) break;
  }
  stop_.request();
  catch_up();
}

void Camera::keep_recording(const CameraSpec& spec) {
  constexpr Seconds kPause = 2s;
  media::LiveOptions options = spec.reading;
  options.recorder = recorder_;
  const auto note = [&](std::string problem) {
    const std::scoped_lock lock(shared_.mutex);
    recording_problem_ = std::move(problem);
    return shared_.status.state;
  };
  const auto wanted = [&] {
    return note("") == kLive && changes_.latest()->recording.mode != media::StreamRecorder::Mode::kOff;
  };
  for (Seconds pause = 0s; stop_.sleep(pause);) {
    try {
      pause = 100ms;
      if (wanted()) media::record_stream(spec.source, options, spec.opening, stop_, wanted);
    } catch (const std::exception& error) {
      note(error.what());
      pause = kPause;
    }
  }
}

void Camera::go_down(CameraStatus::State state, const std::string& problem, const std::string& untrusted_fingerprint) {
  const std::scoped_lock lock(shared_.mutex);
  CameraStatus& status = shared_.status;
  if (state == kDown && status.state != kDown) {
    ++status.failures;
    constexpr int kLastPictureWidth = 640;
    CameraEvent alert = CameraEvent::alert(unix_time(), name_, "down", problem);
    if (status.tracked_frame) alert.snapshot = status.tracked_frame->jpeg(kLastPictureWidth);
    recorder_->keep(changes_.latest()->recording.around(alert.time));
    log_.add(std::move(alert));
  }
  status.state = state;
  status.problem = problem;
  status.untrusted_fingerprint = untrusted_fingerprint;
  status.latency.reset();
  status.occupancy.clear();
  for (auto& [place, counts] : status.present) {
    for (auto& [label, count] : counts) count = 0;
  }
}

}  // namespace saccade::live
