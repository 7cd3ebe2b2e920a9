#include "saccade/server/station.h"

#include "saccade/base/cpu_limit.h"
#include "saccade/base/thread_budget.h"
#include "saccade/models/pose_detector.h"
#include "saccade/models/pull.h"

namespace saccade::server {
namespace {

auto named(auto& entries, const std::string& name) {
  return std::ranges::find_if(entries, [&](const auto& entry) { return entry.camera->spec().name == name; });
}

live::Rig::DetectorMaker detector_maker(const Settings& settings) {
  return [detector = settings.detector, pose_model = settings.pose_model](
             const live::CameraSpec& spec, const models::Workshop& workshop, const StopFlag& stop) {
    return models::load_models(detector, spec.task == adapt::Task::kPose ? std::optional(pose_model) : std::nullopt,
                               {.classes = spec.model_classes, .workshop = workshop},
                               [&](const models::Model& model) { models::pull_if_missing(model, &stop); });
  };
}

}  // namespace

std::string overload_warning(live::Governor::State state) {
  constexpr std::array kWarnings{
      "", "Overloaded: resolutions and frame rates are being lowered, so counts may be less exact",
      "Overloaded: frames are being dropped, and recorded as gaps. Use substreams or fewer cameras"};
  return kWarnings[static_cast<size_t>(state)];
}

Station::Station(const Settings& settings, live::Journal& journal, fleet::Service* fleet)
    : fleet_(fleet),
      detector_name_(settings.detector.manifest.name),
      shed_load_(settings.shed_load),
      workers_(settings.engine.workers),
      engine_(settings.engine, real_clock()),
      rig_{engine_, journal, detector_maker(settings)},
      usage_{real_clock().now(), cpu_time()} {}

Station::~Station() {
  for (const Entry& entry : running_) entry.camera->stop();
}

live::CameraSpec Station::spec_of(const CameraSettings& camera) const {
  live::CameraSpec spec = camera.spec;
  if (camera.on_fleet && fleet_ != nullptr)
    spec.own_workshop =
        std::bind_front(fleet::workshop_on, std::ref(*fleet_), spec.name, detector_name_, *camera.on_fleet);
  return spec;
}

void Station::apply(const std::vector<CameraSettings>& wanted) {
  const std::scoped_lock lock(mutex_);
  std::vector<Entry> before = std::exchange(running_, {});
  for (const CameraSettings& camera : wanted) {
    const live::CameraSpec spec = spec_of(camera);
    const std::string& fingerprint = camera.fingerprint;
    const auto old = named(before, spec.name);
    if (old == before.end()) {
      running_.push_back({fingerprint, std::make_shared<live::Camera>(
                                           spec, rig_, started_ ? "it was not set up" : "the server was not running")});
    } else if (old->fingerprint != fingerprint) {
      running_.push_back(
          {fingerprint, std::make_shared<live::Camera>(spec, rig_, "its settings were changed", old->camera.get())});
    } else {
      running_.push_back(*old);
      before.erase(old);
    }
  }
  for (const Entry& entry : before) stopping_.emplace_back(entry.camera)->stop();
  started_ = true;
}

void Station::govern() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(stopping_, [](const auto& camera) { return camera->done().wait_for(0s) == std::future_status::ready; });
  std::vector<live::Governor::Load> loads;
  int64_t dropped = 0;
  for (const Entry& entry : running_) {
    const live::CameraStatus status = entry.camera->status();
    dropped += status.dropped_frames;
    if (status.state == live::CameraStatus::State::kLive)
      loads.push_back({status.standing_delay, status.configuration.effort()});
  }
  const Usage before = std::exchange(usage_, {real_clock().now(), cpu_time(), engine_.busy()});
  const double cpus = std::min<double>(usable_cpus(), cpu_limit().value_or(usable_cpus()));
  const Seconds used = std::max((usage_.cpu - before.cpu) / cpus, (usage_.engine - before.engine) / workers_);
  if (!shed_load_) std::ranges::fill(loads, live::Governor::Load());
  const live::Governor::State state = governor_.state();
  governor_.update(loads, std::min(used / (usage_.time - before.time), 1.0),
                   std::exchange(dropped_, dropped) < dropped);
  rig_.most_effort = governor_.most_effort();
  if (governor_.state() > state)
    rig_.journal.add(live::Happening::alert(unix_time(), "", "overload", overload_warning(governor_.state())));
}

std::vector<Station::Camera> Station::cameras() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Camera> all;
  std::ranges::transform(running_, std::back_inserter(all), &Entry::camera);
  return all;
}

Station::Camera Station::find(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = named(running_, name);
  return found != running_.end() ? found->camera : nullptr;
}

live::Governor Station::governor() const {
  const std::scoped_lock lock(mutex_);
  return governor_;
}

}  // namespace saccade::server
