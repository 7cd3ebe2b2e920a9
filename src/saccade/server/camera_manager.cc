#include "saccade/server/camera_manager.h"

#include "saccade/base/cpu_limit.h"
#include "saccade/base/thread_budget.h"
#include "saccade/inference/detector_choice.h"

namespace saccade::server {
namespace {

auto named(auto& entries, const std::string& name) {
  return std::ranges::find_if(entries, [&](const auto& entry) { return entry.camera->name() == name; });
}

}  // namespace

std::string overload_warning(live::Governor::State state) {
  constexpr std::array kWarnings{
      "", "Overloaded: resolutions and frame rates are being lowered, so counts may be less exact",
      "Overloaded: frames are being dropped, and recorded as gaps. Use substreams or fewer cameras"};
  return kWarnings[static_cast<size_t>(state)];
}

CameraManager::CameraManager(const Settings& settings, live::CameraLog& camera_log, fleet::Service* fleet)
    : fleet_(fleet),
      camera_log_(camera_log),
      detector_(settings.detector),
      pose_model_(settings.pose_model),
      engine_(settings.engine),
      early_exit_(settings.early_exit),
      cpus_(std::min<double>(usable_cpus(), cpu_limit().value_or(usable_cpus()))),
      inference_(std::make_shared<inference::InferenceService>(settings.engine)),
      helpers_(std::make_shared<fleet::HelperPool>(inference_, settings.hand_over)),
      governor_(settings.overload),
      totals_{real_clock().now(), cpu_time()} {}

CameraManager::~CameraManager() {
  for (const Entry& entry : running_) entry.camera->stop();
}

live::DetectorMaker CameraManager::detector_maker(const CameraSettings& camera) const {
  return [this, on_fleet = camera.on_fleet, client = std::optional<inference::InferenceClient>()](
             const live::CameraSpec& spec, const StopFlag& stop) mutable {
    const auto models = inference::DetectorChoice::of(
        detector_, spec.model_classes, spec.task == sampling::Task::kPose ? std::optional(pose_model_) : std::nullopt);
    if (!client && on_fleet && fleet_ != nullptr) {
      // It waits for the network, so it runs on the camera's thread and holds up no worker.
      client.emplace(std::make_shared<inference::InferenceService>(),
                     fleet::detector_host_on(*fleet_, spec.name, models.detector.manifest.name, *on_fleet, stop));
    }
    if (!client) client.emplace(inference_, nullptr, helpers_);
    return models.load({.classes = spec.model_classes, .runtime = {.early_exit = early_exit_}, .inference = *client},
                       {.stop = &stop});
  };
}

std::shared_ptr<live::Camera> CameraManager::start(const CameraSettings& camera, std::string after_gap,
                                                   const live::Camera* predecessor) const {
  auto started = std::make_shared<live::Camera>(camera.spec, detector_maker(camera), camera_log_, std::move(after_gap),
                                                predecessor);
  started->limit_effort(governor_.most_effort());
  return started;
}

void CameraManager::apply(const std::vector<CameraSettings>& wanted) {
  const std::scoped_lock lock(mutex_);
  std::vector<Entry> before = std::exchange(running_, {});
  for (const CameraSettings& camera : wanted) {
    const std::string& fingerprint = camera.fingerprint;
    const auto old = named(before, camera.spec.name);
    if (old == before.end()) {
      running_.push_back({fingerprint, camera.connection,
                          start(camera, started_ ? "it was not set up" : "the server was not running")});
    } else if (old->fingerprint != fingerprint && (old->connection != camera.connection ||
                                                   old->camera->status().state != live::CameraStatus::State::kLive)) {
      running_.push_back(
          {fingerprint, camera.connection, start(camera, "its settings were changed", old->camera.get())});
    } else {
      if (std::exchange(old->fingerprint, fingerprint) != fingerprint) old->camera->change(camera.spec);
      running_.push_back(*old);
      before.erase(old);
    }
  }
  for (const Entry& entry : before) stopping_.emplace_back(entry.camera)->stop();
  started_ = true;
}

void CameraManager::govern() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(stopping_, [](const auto& camera) { return camera->done().wait_for(0s) == std::future_status::ready; });
  std::vector<live::CameraLoad> loads;
  int64_t dropped = 0;
  for (const Entry& entry : running_) {
    const live::CameraStatus status = entry.camera->status();
    dropped += status.dropped_frames;
    if (status.state == live::CameraStatus::State::kLive) loads.push_back(entry.camera->take_load());
  }
  const Totals before = std::exchange(totals_, {real_clock().now(), cpu_time(), inference_->busy(), inference_->cpu()});
  const live::Usage usage{totals_.time - before.time, totals_.cpu - before.cpu, totals_.engine_cpu - before.engine_cpu,
                          cpus_, engine_.workers * engine_.share};
  const Seconds used = std::max(usage.cpu / cpus_, (totals_.engine - before.engine) / engine_.workers);
  const double busy = std::min(used / usage.period, 1.0);
  helpers_->observe_load(used / usage.period, usage.period);  // over 1 when a long batch has just ended
  const live::Governor::State state = governor_.summary().state;
  governor_.update(loads, usage, busy, std::exchange(dropped_, dropped) < dropped);
  for (const Entry& entry : running_) entry.camera->limit_effort(governor_.most_effort());
  if (const live::Governor::State now = governor_.summary().state; now > state)
    camera_log_.add(live::CameraEvent::alert(unix_time(), "", "overload", overload_warning(now)));
}

std::vector<CameraManager::Camera> CameraManager::cameras() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Camera> all;
  std::ranges::transform(running_, std::back_inserter(all), &Entry::camera);
  return all;
}

CameraManager::Camera CameraManager::find(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = named(running_, name);
  return found != running_.end() ? found->camera : nullptr;
}

live::Governor::Summary CameraManager::load() const {
  const std::scoped_lock lock(mutex_);
  return governor_.summary();
}

}  // namespace saccade::server
