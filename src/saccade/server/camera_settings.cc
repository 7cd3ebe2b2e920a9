#include "saccade/server/camera_settings.h"

#include "saccade/base/certificates.h"
#include "saccade/base/printable.h"
#include "saccade/base/text.h"
#include "saccade/counting/stream_analyser.h"
#include "saccade/inference/detector_choice.h"
#include "saccade/server/camera_url.h"

namespace saccade::server {
namespace {

constexpr size_t kLongestName = 64;
constexpr size_t kLongestSource = 2000;

events::Site read_site(const config::Field& camera) {
  events::SiteText text;
  const auto add = [&](const config::Field& shapes, std::vector<std::string> events::SiteText::* kind) {
    for (const config::Field& shape : shapes.entries()) {
      events::SiteText alone;
      (alone.*kind).push_back(shape.name() + "=" + join(shape.list(), ","));
      shape.blamed([&] { return events::parse_site(alone); });
      (text.*kind).push_back((alone.*kind).front());
    }
  };
  add(camera["lines"], &events::SiteText::lines);
  add(camera["zones"], &events::SiteText::zones);
  const auto checked = [&](const config::Field& last) { return last.blamed([&] { return events::parse_site(text); }); };
  checked(camera);
  if (const config::Field ground = camera["ground"]) {
    ground.allow({"corners", "size"});
    text.ground = join(ground.required("corners").list(), ",");
    text.ground_size = ground.required("size").text();
    checked(ground);
  }
  const config::Field speeder = camera["alerts"]["speeder"];
  if (speeder && text.ground.empty()) speeder.fail("needs the camera's 'ground' to measure speeds");
  text.speed_limit = speeder.text();
  events::Site site = checked(speeder);
  text = {};
  add(camera["masks"], &events::SiteText::zones);
  site.masks = checked(camera["masks"]).zones;
  return site;
}

live::WatchRule read_watch_rule(const config::Field& field, const live::CameraSpec& spec, const Settings& settings) {
  constexpr std::array<std::string_view, 3> kDirections{"either", "forward", "backward"};
  field.allow({"classes", "place", "direction", "when", "repeat"});
  live::WatchRule rule{field.name(), field["classes"].list(), field["place"].text()};
  if (rule.name.empty() || rule.name.size() > kLongestName || printable_line(rule.name) != rule.name)
    field.fail(std::format("a rule's name needs 1 to {} printable characters", kLongestName));
  const bool at_line = std::ranges::count(spec.site.lines, rule.place, &events::Line::name) > 0;
  if (!rule.place.empty() && !at_line && std::ranges::count(spec.site.zones, rule.place, &events::Zone::name) == 0)
    field["place"].fail("the camera has no line or zone of this name");
  if (const size_t direction = field["direction"].choice(kDirections); direction > 0)
    rule.direction = kDirections.at(direction);
  if (!rule.direction.empty() && !at_line) field["direction"].fail("needs a line as its 'place'");
  rule.when = field["when"].list();
  rule.schedule = field["when"].blamed([&] { return live::Schedule::parse(rule.when); });
  rule.repeat = field["repeat"].duration(rule.repeat, 0s);

  std::vector<std::string> known = settings.detector ? settings.detector->manifest.classes : inference::coco_classes();
  if (!settings.detector) known.emplace_back("van");
  std::vector<std::string> counted{spec.counted.unknown ? "unknown" : ""};
  for (const std::string& name : spec.counted.detected ? known : std::vector<std::string>()) {
    const auto asks_for_it = [&](const std::string& request) { return inference::knows_class({name}, request); };
    if (spec.model_classes.empty() ? settings.detector || inference::is_road_user(name)
                                   : std::ranges::any_of(spec.model_classes, asks_for_it))
      counted.push_back(name);
  }
  for (const std::string& name : rule.classes) {
    if (!inference::knows_class(counted, name))
      field["classes"].fail(std::format("the camera does not count {}; add it to the camera's 'classes'", quote(name)));
  }
  return rule;
}

live::RecordingRules read_recording(const config::Field& field) {
  constexpr Seconds kLongestMargin = 30s;
  if (field.is_map()) field.allow({"mode", "before", "after"});
  const config::Field mode = field.is_map() ? field["mode"] : field;
  live::RecordingRules rules;
  if (mode)
    rules.mode = static_cast<media::StreamRecorder::Mode>(
        lower(mode.text()) == "false" ? 0 : mode.choice(live::kRecordingModes));
  if (!field.is_map()) return rules;
  rules.before = field["before"].duration(rules.before, 1s);
  rules.after = field["after"].duration(rules.after, 1s);
  if (std::max(rules.before, rules.after) > kLongestMargin)
    field.fail("'before' and 'after' are up to 30 s; for more, record with 'mode: continuous'");
  return rules;
}

live::AlertRules read_alerts(const config::Field& alerts, const live::CameraSpec& spec, const Settings& settings) {
  constexpr size_t kMostRules = 32;
  const events::Site& site = spec.site;
  live::AlertRules rules{.volume = alerts["volume"].flag(false), .tamper = alerts["tamper"].flag(false)};
  for (const config::Field& zone : alerts["crowded"].entries()) {
    if (std::ranges::count(site.zones, zone.name(), &events::Zone::name) == 0)
      zone.fail("is to alert when crowded, but the camera has no zone of this name");
    rules.crowded[zone.name()] = zone.whole(0, 1, 10000);
  }
  for (const config::Field& rule : alerts["watch"].entries(kMostRules))
    rules.watch.push_back(read_watch_rule(rule, spec, settings));
  return rules;
}

sampling::Policy read_policy(const config::Field& camera, sampling::Task task, const Path& folder) {
  using enum sampling::Policy::Mode;
  if (const config::Field fixed = camera["fixed"]) {
    for (const char* other : {"adapt", "accuracy", "predictor"}) {
      if (camera[other]) camera[other].fail("has no effect beside 'fixed'");
    }
    return {.mode = kFixed, .fixed = fixed.blamed([&] { return sampling::Configuration::parse(fixed.text()); })};
  }
  const config::Field predictor = camera["predictor"];
  sampling::Policy policy = predictor.blamed(
      [&] { return sampling::Policy::standard(task, predictor ? folder / predictor.text() : Path()); });
  const size_t adapt = camera["adapt"].choice(std::array<std::string_view, 3>{"predict", "profile", "speed"});
  if (adapt == 1) policy.mode = kProfile;
  if (adapt == 2 && predictor) predictor.fail("has no effect beside 'adapt: speed'");
  if (adapt == 2) policy = sampling::speed_policy(task);
  policy.accuracy = camera["accuracy"].number(policy.accuracy, 0.5, 1);
  return policy;
}

void read_capture(const config::Field& capture, live::CameraSpec& spec) {
  capture.allow({"format", "size", "fps"});
  if (is_camera_url(spec.source)) capture.fail("is only for a V4L2 device, such as /dev/video0");
  if (const config::Field format = capture["format"])
    spec.opening.format = format.blamed([&] { return media::parse_capture_format(format.text()); });
  if (const config::Field size = capture["size"])
    spec.opening.size = size.blamed([&] { return parse_size(size.text()); });
  if (const config::Field rate = capture["fps"]) spec.capture_rate = rate.number(0, 0.01, 999);
}

}  // namespace

std::string written_values(const config::Field& camera, std::initializer_list<const char*> keys) {
  std::string text;
  for (const char* key : keys) text += std::format("{}: {}\n", key, camera[key] ? camera[key].yaml() : "");
  return text;
}

std::vector<std::string> read_fingerprints(const config::Field& field) {
  std::vector<std::string> fingerprints = field.list();
  for (std::string& each : fingerprints) each = field.blamed([&] { return parse_fingerprint(each); });
  return fingerprints;
}

std::string read_source(const config::Field& field, const config::Field& camera, const Path& folder) {
  const std::string source(trim(field.text()));
  if (source.empty() || source.size() > kLongestSource)
    field.fail(std::format("needs 1 to {} characters", kLongestSource));
  if (is_camera_url(source))
    return field.blamed(
        [&] { return camera_url(trim(field.written()), camera["user"].text(), camera["password"].text()); });
  // What is left may still be a mistyped URL, whose password would show in every message about the file.
  if (source.find(":/") != std::string::npos || (source.find('@') != std::string::npos && !exists(folder / source)))
    field.fail("expected a file, a device, or a URL that begins with rtsp://, rtsps://, http:// or https://");
  return folder / source;
}

std::string camera_name(const config::Field& camera) {
  const std::string& name = camera.name();
  if (name.empty() || name.size() > kLongestName || escaped(name, '%', "_-") != name) {
    throw config::SettingsError(camera.line(),
                                std::format("a camera's name is up to {} letters, digits, '_' and '-'", kLongestName));
  }
  return name;
}

live::CameraSpec read_camera(const config::Field& camera, const Settings& settings, const Path& folder) {
  live::CameraSpec spec;
  spec.name = camera_name(camera);
  camera.allow({"source", "substream", "user",     "password",  "fingerprint", "capture", "transport", "timeout",
                "loop",   "hwaccel",   "classes",  "pose",      "lines",       "zones",   "ground",    "alerts",
                "adapt",  "fixed",     "accuracy", "predictor", "fleet",       "masks",   "record",    "whole_frame"});
  camera["alerts"].allow({"speeder", "crowded", "volume", "tamper", "watch"});
  spec.source = read_source(camera.required("source"), camera, folder);
  spec.reading.name = without_secrets(trim(camera["source"].written()));
  if (const config::Field substream = camera["substream"]) {
    spec.substream = read_source(substream, camera, folder);
    if (!is_camera_url(spec.source) || !is_camera_url(spec.substream)) substream.fail("it and the source must be URLs");
  }
  spec.opening.fingerprints = read_fingerprints(camera["fingerprint"]);
  if (const config::Field capture = camera["capture"]) read_capture(capture, spec);
  spec.reading.udp = camera["transport"].choice(std::array<std::string_view, 2>{"tcp", "udp"}) == 1;
  spec.reading.patience = camera["timeout"].duration(spec.reading.patience, 1s);
  spec.reading.loop = camera["loop"].flag(true);
  if (settings.overload == live::Governor::Mode::kWait) spec.reading.longest_delay = 24h;
  spec.hwaccel = camera["hwaccel"].text();

  spec.task = camera["pose"].flag(false) ? sampling::Task::kPose : sampling::Task::kCount;
  spec.classes = camera["classes"].list();
  spec.model_classes = spec.classes;
  spec.counted = counting::CountedKinds::take_from(spec.model_classes);
  camera["classes"].blamed([&] { return inference::DetectorChoice::of(settings.detector, spec.model_classes); });
  const auto is_person = [](const std::string& name) { return lower(name) == "person"; };
  if (spec.task == sampling::Task::kPose && !std::ranges::all_of(spec.classes, is_person))
    camera["classes"].fail("a camera with 'pose' follows only people");
  spec.policy = read_policy(camera, spec.task, folder);
  spec.site = read_site(camera);
  spec.analysis = written_values(camera, {"classes", "pose", "adapt", "fixed", "accuracy", "predictor"});
  spec.whole_frame = camera["whole_frame"].flag(false);
  spec.alerts = read_alerts(camera["alerts"], spec, settings);
  spec.recording = read_recording(camera["record"]);
  return spec;
}

}  // namespace saccade::server
