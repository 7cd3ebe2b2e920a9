#include "saccade/counting/live/camera.h"

#include "saccade/base/error.h"
#include "saccade/counting/live/session.h"

namespace saccade::live {

using enum CameraStatus::State;

Camera::Camera(CameraSpec spec, DetectorMaker make_detector, CameraLog& log, std::string after_gap,
               const Camera* predecessor)
    : spec_(std::move(spec)), make_detector_(std::move(make_detector)), log_(log) {
  if (predecessor != nullptr) {
    if (predecessor->spec_.source == spec_.source) shared_.status.tracked_frame = predecessor->status().tracked_frame;
    shared_.recent = predecessor->recent();
  }
  done_ = std::async(std::launch::async, &Camera::keep_watching, this, std::move(after_gap),
                     predecessor != nullptr ? predecessor->done_ : std::shared_future<void>());
}

Camera::~Camera() {
  stop();
  done_.wait();
}

CameraStatus Camera::status() const {
  const std::scoped_lock lock(shared_.mutex);
  return shared_.status;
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
  Alerts alerts(spec_);
  for (Seconds pause = kFirstPause;; pause = std::min(2 * pause, kLongestPause)) {
    const Seconds start = spec_.reading.clock->now();
    try {
      const std::unique_ptr<inference::Detector> detector = make_detector(spec_, stop_);
      Feed feed(spec_, stop_);
      run({spec_, feed, *detector, most_effort_, log_, shared_, alerts, after_gap});
      if (!feed.failure() && !feed.info().live && !spec_.reading.loop) return go_down(kEnded, "");
      throw Error("{}: {}", feed.info().name, feed.failure().value_or("the stream ended"));
    } catch (const std::exception& error) {
      if (stop_.requested()) return;
      after_gap = error.what();
      const auto* untrusted = dynamic_cast<const media::UntrustedCertificate*>(&error);
      go_down(kDown, after_gap, untrusted != nullptr ? untrusted->fingerprint : "");
    }
    if (spec_.reading.clock->now() - start > kLongestPause) pause = kFirstPause;
    if (!stop_.sleep(pause)) return;
  }
}

void Camera::go_down(CameraStatus::State state, const std::string& problem, const std::string& untrusted_fingerprint) {
  const std::scoped_lock lock(shared_.mutex);
  CameraStatus& status = shared_.status;
  if (state == kDown && status.state != kDown) {
    ++status.failures;
    log_.add(CameraEvent::alert(unix_time(), spec_.name, "down", problem));
  }
  status.state = state;
  status.problem = problem;
  status.untrusted_fingerprint = untrusted_fingerprint;
  status.latency.reset();
  status.occupancy.clear();
}

}  // namespace saccade::live
