#include "saccade/live/camera.h"

#include "saccade/base/error.h"
#include "saccade/live/session.h"

namespace saccade::live {

using enum CameraStatus::State;

Camera::Camera(CameraSpec spec, Rig& rig, std::string after_gap, const Camera* predecessor)
    : spec_(std::move(spec)), rig_(rig) {
  if (predecessor != nullptr) {
    if (predecessor->spec_.source == spec_.source) board_.status.sight = predecessor->status().sight;
    board_.recent = predecessor->recent();
  }
  done_ = std::async(std::launch::async, &Camera::keep_watching, this, std::move(after_gap),
                     predecessor != nullptr ? predecessor->done_ : std::shared_future<void>());
}

Camera::~Camera() {
  stop();
  done_.wait();
}

CameraStatus Camera::status() const {
  const std::scoped_lock lock(board_.mutex);
  return board_.status;
}

std::deque<Stretch> Camera::recent() const {
  const std::scoped_lock lock(board_.mutex);
  return board_.recent;
}

void Camera::keep_watching(std::string after_gap, std::shared_future<void> predecessor) {
  if (predecessor.valid()) std::exchange(predecessor, {}).wait();
  constexpr Seconds kFirstPause = 0.5s;
  constexpr Seconds kLongestPause = 10s;
  Alerts alerts(spec_);
  engine::TaskEngine::Lane lane(rig_.engine);
  const models::Workshop workshop =
      spec_.own_workshop ? spec_.own_workshop(stop_)
                         : models::Workshop{rig_.pool, std::bind_front(&engine::TaskEngine::Lane::run, &lane)};
  for (Seconds pause = kFirstPause;; pause = std::min(2 * pause, kLongestPause)) {
    const Seconds start = spec_.reading.clock->now();
    try {
      const std::unique_ptr<models::Detector> detector = rig_.make_detector(spec_, workshop, stop_);
      Feed feed(spec_, stop_);
      run({spec_, feed, *detector, lane, rig_.most_effort, rig_.journal, board_, alerts, after_gap});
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
  const std::scoped_lock lock(board_.mutex);
  CameraStatus& status = board_.status;
  if (state == kDown && status.state != kDown) {
    ++status.failures;
    rig_.journal.add(Happening::alert(unix_time(), spec_.name, "down", problem));
  }
  status.state = state;
  status.problem = problem;
  status.untrusted_fingerprint = untrusted_fingerprint;
  status.latency.reset();
  status.occupancy.clear();
}

}  // namespace saccade::live
