#include "saccade/server/status.h"

namespace saccade::server {
namespace {

/// Prometheus's text format, in which a family's samples stand together.
class Exposition {
 public:
  struct Family {
    const char *name, *type, *help;
  };

  void add(const Family& family, const std::string& labels, double value, const char* suffix = "") {
    std::string& text = families_[family.name];
    if (text.empty())
      text = std::format("# HELP saccade_{0} {1}\n# TYPE saccade_{0} {2}\n", family.name, family.help, family.type);
    text += std::format("saccade_{}{}{} {}\n", family.name, suffix, labels.empty() ? "" : "{" + labels + "}", value);
  }

  [[nodiscard]] std::string text() const {
    std::string all;
    for (const auto& entry : families_) all += entry.second;
    return all;
  }

 private:
  std::map<std::string, std::string> families_;
};

// Names hold no control characters, so JSON's escapes are Prometheus's.
std::string label(const char* name, const std::string& value) {
  std::string text = std::format("{}={}", name, output::json_line(value));
  text.pop_back();
  return text;
}

void add_camera(Exposition& out, const live::CameraStatus& status, const std::string& camera, const Counts& today) {
  out.add({"camera_up", "gauge", "Whether it is being watched."}, camera,
          status.state == live::CameraStatus::State::kLive ? 1 : 0);
  out.add({"camera_moved", "gauge", "Whether it has been moved away from its lines."}, camera, status.moved ? 1 : 0);
  out.add({"camera_failures_total", "counter", "Times that it went down."}, camera, status.failures);
  out.add({"dropped_frames_total", "counter", "Frames dropped under overload."}, camera, status.dropped_frames);
  out.add({"gflops_total", "counter", "The models' work."}, camera, status.gflops);
  out.add({"shorter_side_pixels", "gauge", "The chosen resolution."}, camera, status.configuration.shorter_side);
  out.add({"frames_per_second", "gauge", "The chosen rate."}, camera, status.configuration.frames_per_second);
  for (const auto& [zone, inside] : status.occupancy)
    out.add({"zone_occupancy", "gauge", "Objects in the zone."}, camera + "," + label("zone", zone), inside);
  for (const auto& [key, count] : today) {
    out.add({"counted_total", "counter", "Crossings, entries and moving objects since local midnight."},
            std::format("{},{},{},{}", camera, label("place", key.place), label("direction", key.direction),
                        label("class", key.label)),
            count);
  }
  const Exposition::Family latency{"latency_seconds", "histogram", "From a frame's arrival to its tracked result."};
  int64_t frames = 0;
  for (size_t i = 0; i < status.latencies.size(); ++i) {
    const std::string bound = i < live::kLatencyBounds.size() ? std::format("{}", live::kLatencyBounds[i]) : "+Inf";
    out.add(latency, camera + "," + label("le", bound), frames += status.latencies[i], "_bucket");
  }
  out.add(latency, camera, status.latency_sum.count(), "_sum");
  out.add(latency, camera, frames, "_count");
}

}  // namespace

std::string metrics_text(const CameraManager& manager, Recorder& recorder) {
  Exposition out;
  const live::Governor::Summary load = manager.load();
  out.add({"overload", "gauge", "1 while lowering configurations, 2 while dropping frames."}, "",
          static_cast<int>(load.state));
  out.add({"video_bytes", "gauge", "The size of the stored video."}, "", recorder.video().bytes());
  out.add({"cpu_seconds_total", "counter", "CPU time used."}, "", cpu_time().count());
  out.add({"engine_seconds_total", "counter", "Time that the engine's threads were busy."}, "",
          manager.engine_busy().count());
  out.add({"storage_ok", "gauge", "Whether results can be stored."}, "", recorder.problem().empty() ? 1 : 0);
  if (const auto room = load.room) out.add({"more_cameras", "gauge", "How many more like these would fit."}, "", *room);
  for (const fleet::HelperPool::HelperStatus& helper : manager.helpers().status()) {
    out.add({"helper_detections_total", "counter", "Detections that a helper has done."}, label("helper", helper.name),
            helper.pictures + helper.features);
  }
  for (const CameraManager::Camera& camera : manager.cameras())
    add_camera(out, camera->status(), label("camera", camera->name()), recorder.today(camera->name()));
  return out.text();
}

}  // namespace saccade::server
