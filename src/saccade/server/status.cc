#include "saccade/server/status.h"

#include "saccade/version.h"

namespace saccade::server {
namespace {

using output::Json;
using output::rounded;

Json numbers_of(const std::vector<UnitPoint>& points) {
  Json numbers = Json::array();
  for (const UnitPoint point : points) numbers.insert(numbers.end(), {point.x, point.y});
  return numbers;
}

Json settings_json(const live::CameraSpec& spec) {
  Json json{
      {"fingerprint", spec.opening.fingerprints},
      {"capture", Json::object()},
      {"classes", spec.classes},
      {"pose", spec.task == sampling::Task::kPose},
      {"lines", Json::object()},
      {"zones", Json::object()},
      {"masks", Json::object()},
      {"ground", nullptr},
      {"whole_frame", spec.whole_frame},
      {"record",
       {{"mode", live::kRecordingModes.at(static_cast<size_t>(spec.recording.mode))},
        {"before", spec.recording.before.count()},
        {"after", spec.recording.after.count()}}},
      {"calibrated", spec.site.ground.has_value()},
      {"alerts", {{"crowded", spec.alerts.crowded}, {"volume", spec.alerts.volume}, {"tamper", spec.alerts.tamper}}}};
  for (const events::Line& line : spec.site.lines) json["lines"][line.name] = numbers_of({line.from, line.to});
  for (const events::Zone& zone : spec.site.zones) json["zones"][zone.name] = numbers_of(zone.corners);
  for (const events::Zone& mask : spec.site.masks) json["masks"][mask.name] = numbers_of(mask.corners);
  if (const auto& ground = spec.site.ground) {
    json["ground"] = {{"corners", numbers_of({ground->corners.begin(), ground->corners.end()})},
                      {"size", std::format("{:.6g}x{:.6g}", ground->first_side_m, ground->second_side_m)}};
  }
  for (const live::WatchRule& rule : spec.alerts.watch) {
    Json& written = json["alerts"]["watch"][rule.name] = {{"repeat", rule.repeat.count()}};
    for (const auto& [key, value] : {std::pair("classes", Json(rule.classes)),
                                     {"place", rule.place},
                                     {"direction", rule.direction},
                                     {"when", rule.when}}) {
      if (!(value.is_string() ? value.get<std::string>().empty() : value.empty())) written[key] = value;
    }
  }
  if (const std::optional<double> limit = spec.site.speed_limit_kmh) {
    std::string typed = spec.site.speed_unit.exact_text(*limit);
    std::erase(typed, ' ');
    json["alerts"]["speeder"] = spec.site.speed_unit.kmh == 1 ? Json(*limit) : Json(typed);
  }
  if (!spec.opening.format.empty()) json["capture"]["format"] = spec.opening.format;
  if (const auto size = spec.opening.size) json["capture"]["size"] = std::format("{}x{}", size->width, size->height);
  if (spec.capture_rate) json["capture"]["fps"] = *spec.capture_rate;
  return json;
}

}  // namespace

Json counts_json(const Counts& counts) {
  Json json = Json::array();
  for (const auto& [key, count] : counts)
    json.push_back({{"place", key.place}, {"direction", key.direction}, {"class", key.label}, {"count", count}});
  return json;
}

Json effort_json(const live::AnalysisTotals& effort) {
  const auto mean = [](double sum, double over) { return over > 0 ? Json(rounded(sum / over, 1)) : Json(); };
  return {{"shorter_side", mean(effort.side_seconds, effort.watched.count())},
          {"frames_per_second", mean(effort.rate_seconds, effort.watched.count())},
          {"latency_ms", mean(effort.latency / 1ms, effort.analysed_frames)}};
}

Json camera_json(const live::Camera& camera, Recorder& recorder) {
  const live::SpecChanges::Spec latest = camera.spec();
  const live::CameraSpec& spec = *latest;
  const live::CameraStatus status = camera.status();
  const Size size = status.tracked_frame ? status.tracked_frame->frame.size : Size();
  const bool live = status.state == live::CameraStatus::State::kLive;
  Json json{{"name", spec.name},
            {"source", spec.reading.name},
            {"state", live::CameraStatus::kStateNames[static_cast<size_t>(status.state)]},
            {"problem", status.problem},
            {"untrusted_fingerprint", status.untrusted_fingerprint},
            {"warnings", status.warnings},
            {"width", size.width},
            {"height", size.height},
            {"on_substream", status.on_substream},
            {"configuration", live ? status.configuration.text() : ""},
            {"latency_ms", status.latency ? Json(rounded(*status.latency / 1ms, 1)) : Json()},
            {"dropped_frames", status.dropped_frames},
            {"objects", live ? status.tracked_frame->objects.size() : 0},
            {"occupancy", status.occupancy},
            {"present", status.present},
            {"shift", {rounded(status.shift.x, 4), rounded(status.shift.y, 4)}},
            {"moved", status.moved},
            {"today", counts_json(recorder.today(spec.name))}};
  json.update(settings_json(spec));
  return json;
}

Json status_json(const CameraManager& manager, Recorder& recorder, std::string_view mqtt,
                 std::vector<std::string> warnings) {
  constexpr std::array kStates{"fine", "lowering", "dropping"};
  const live::Governor::Summary load = manager.load();
  warnings.insert(warnings.end(), {recorder.problem(), recorder.video().problem(), overload_warning(load.state)});
  Json helpers = Json::array();
  for (const fleet::HelperPool::HelperStatus& helper : manager.helpers().status()) {
    helpers.push_back({{"name", helper.name},
                       {"threads", helper.workers},
                       {"problem", helper.problem},
                       {"pictures", helper.pictures},
                       {"features", helper.features},
                       {"taken_back", helper.taken_back},
                       {"bytes", helper.sent_bytes}});
    if (!helper.problem.empty())
      warnings.push_back(std::format("The helper {} takes no work: {}", helper.name, helper.problem));
  }
  std::erase(warnings, "");
  Json cameras = Json::array();
  for (const CameraManager::Camera& camera : manager.cameras()) cameras.push_back(camera_json(*camera, recorder));
  return {{"version", version()},
          {"time", rounded(unix_time())},
          {"load",
           {{"state", kStates[static_cast<size_t>(load.state)]},
            {"cpu", rounded(load.busy, 3)},
            {"more_cameras", load.room ? Json(*load.room) : Json()}}},
          {"helpers", std::move(helpers)},
          {"mqtt", mqtt},
          {"warnings", warnings},
          {"cameras", std::move(cameras)}};
}

}  // namespace saccade::server
