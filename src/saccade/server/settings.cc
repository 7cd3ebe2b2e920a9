#include "saccade/server/settings.h"

#include "saccade/base/certificates.h"
#include "saccade/base/text.h"
#include "saccade/base/thread_budget.h"
#include "saccade/fleet/cluster/shard_search.h"
#include "saccade/inference/pose_detector.h"
#include "saccade/server/camera_settings.h"
#include "saccade/server/fleet_settings.h"

namespace saccade::server {
namespace {

constexpr size_t kMostCameras = 256;

Retention read_retention(const config::Field& field) {
  field.allow({"events", "counts", "snapshot_mb", "video", "tracks", "disk_share"});
  Retention keep;
  keep.events = field["events"].duration(keep.events, 1h);
  keep.counts = field["counts"].duration(keep.counts, 1h);
  keep.snapshot_bytes = std::llround(1e6 * field["snapshot_mb"].number(keep.snapshot_bytes / 1e6, 0, 1e7));
  keep.video = field["video"].duration(keep.video, 1s);
  keep.tracks = field["tracks"].duration(keep.tracks, 1h);
  keep.disk_share = field["disk_share"].number(keep.disk_share, 0, 1);
  return keep;
}

std::string read_topic(const config::Field& field, const std::string& otherwise) {
  const std::string topic = field.text(otherwise);
  if (topic.empty() || topic.size() > 200 || escaped(topic, '%', "/_-") != topic)
    field.fail("use letters, digits, '/', '_' and '-'");
  return topic;
}

std::string read_authorities(const Path& file) {
  constexpr size_t kLargestFile = 500'000;  // twice a system's whole bundle
  const std::string text = read_file(file, kLargestFile);
  // Agents are sent these, so a private key in the same file is left out.
  constexpr std::string_view kBegin = "-----BEGIN CERTIFICATE-----", kEnd = "-----END CERTIFICATE-----";
  std::string pem = "\n";
  for (size_t end = 0, begin = 0; (end = text.find(kEnd, begin = text.find(kBegin, end))) != std::string::npos;)
    pem += text.substr(begin, end + kEnd.size() - begin) + "\n";
  (void)CertificateVerifier({.authorities = pem});
  return pem;
}

MqttSettings read_mqtt(const config::Field& field, const Path& folder) {
  field.allow({"host", "port", "user", "password", "tls", "ca", "topic", "discovery"});
  MqttSettings mqtt;
  net::Broker& broker = mqtt.broker;
  broker.host = field.required("host").text();
  if (broker.host.find_first_of("/@") != std::string::npos || std::ranges::count(broker.host, ':') == 1)
    field["host"].fail("give only the name or address; 'port', 'user' and 'password' are settings of their own");
  const config::Field ca = field["ca"];
  broker.tls = field["tls"].flag(static_cast<bool>(ca));
  if (ca && !broker.tls) ca.fail("has no effect while 'tls' is off");
  if (ca) broker.authorities = ca.blamed([&] { return read_authorities(folder / ca.text()); });
  broker.port = field["port"].whole(broker.tls ? 8883 : 1883, 1, 65535);
  broker.user = field["user"].text();
  broker.password = field["password"].text();
  mqtt.topic = read_topic(field["topic"], mqtt.topic);
  mqtt.discovery = read_topic(field["discovery"], mqtt.discovery);
  if (const std::string word = lower(mqtt.discovery); word == "false" || word == "off" || word == "no")
    mqtt.discovery.clear();
  if (const std::string word = lower(mqtt.discovery); word == "true" || word == "on" || word == "yes")
    mqtt.discovery = MqttSettings().discovery;
  return mqtt;
}

WebhookSettings read_webhook(const config::Field& field) {
  field.allow({"url", "token", "events"});
  WebhookSettings webhook{field.required("url").text(), field["token"].text(), field["events"].list()};
  if (!webhook.url.starts_with("http://") && !webhook.url.starts_with("https://"))
    field["url"].fail("must begin with http:// or https://");
  for (std::string& kind : webhook.events) {
    kind = lower(kind);
    if (std::ranges::count(kAlertKinds, kind) == 0) field["events"].fail("choose from " + join(kAlertKinds, ", "));
  }
  return webhook;
}

void read_tls(const config::Field& field, const Path& folder, Settings& settings) {
  if (field.is_map()) {
    field.allow({"certificate", "key"});
    const std::string certificate = field.required("certificate").text();
    settings.tls = {folder / certificate, folder / field["key"].text(certificate)};
  } else if (field.flag(false)) {
    const Path own = settings.database.string() + ".pem";
    settings.tls = {own, own};
    settings.own_certificate = true;
  }
}

std::string read_base_path(const config::Field& field) {
  constexpr size_t kDeepest = 4;
  const std::string text = field.text();
  std::vector<std::string_view> levels = split(text, "/");
  std::erase(levels, "");
  std::string path;
  for (const std::string_view level : levels) path += "/" + std::string(level);
  if (escaped(path, '%', "/_-") != path || levels.size() > kDeepest || path.starts_with("/api/") || path == "/api")
    field.fail("give a path such as /saccade, of up to four levels of letters, digits, '_' and '-'");
  return path;
}

inference::Model read_model(const config::Field& field, const Path& folder, const char* otherwise, bool for_poses) {
  const std::string name = field.text(otherwise);
  const bool beside = field && name.find_first_of("./") != std::string::npos;
  inference::Model model =
      field.blamed([&] { return inference::find_model(beside ? (folder / name).string() : name); });
  if (for_poses ? model.manifest.head != inference::Head::kMoveNet : !inference::detects_objects(model.manifest.head))
    field.fail(for_poses ? "reads no poses" : "is no detector");
  return model;
}

void read_access(const config::Field& root, const std::optional<Address>& listen, Settings& settings) {
  if (const config::Field field = root["listen"])
    settings.listen = field.blamed([&] { return Address::parse(field.text()); });
  settings.listen = listen.value_or(settings.listen);
  settings.token = root["token"].text(environment("SACCADE_TOKEN").value_or(""));
  if (!settings.is_safe()) {
    (root["token"] || !root["listen"] ? root["token"] : root["listen"])
        .fail(std::format("listening beyond this computer needs a token, and a token needs {} characters or more. "
                          "Set 'token' or SACCADE_TOKEN, say to what 'openssl rand -hex 16' prints",
                          kShortestToken));
  }
  for (const std::string& host : root["hosts"].list()) settings.hosts.push_back(lower(host));
}

}  // namespace

Settings parse_settings(const std::string& yaml, const Path& folder, const std::optional<Address>& listen) {
  const config::Field root = config::Field::parse(yaml);
  if (root["version"].whole(1, 1, 1'000'000) != 1)
    root["version"].fail("is from a later Saccade; this one reads version 1");
  root.allow({"version", "listen", "token", "hosts", "database", "library", "keep", "engine", "model", "pose_model",
              "mqtt", "cameras", "fleet", "shards", "recordings", "webhook", "tls", "base_path"});
  Settings settings;
  read_access(root, listen, settings);
  settings.database = folder / root["database"].text("saccade.db");
  settings.recordings = folder / root["recordings"].text(settings.database.string() + ".video");
  read_tls(root["tls"], folder, settings);
  settings.base_path = read_base_path(root["base_path"]);
  if (root["webhook"]) settings.webhook = read_webhook(root["webhook"]);
  if (const config::Field field = root["library"]) {
    if (field.text().empty()) field.fail("name the library's folder");
    settings.library = folder / field.text();
  }
  settings.shards = root["shards"].blamed([&] { return cluster::shard_urls(root["shards"].list()); });
  if (settings.library && !settings.shards.empty()) root["shards"].fail("take the place of 'library'; give only one");
  settings.keep = read_retention(root["keep"]);
  if (root["mqtt"]) settings.mqtt = read_mqtt(root["mqtt"], folder);
  if (root["model"]) settings.detector = read_model(root["model"], folder, inference::kBuiltInDetector, false);
  settings.pose_model = read_model(root["pose_model"], folder, inference::kDefaultPoseModel, true);

  const config::Field engine = root["engine"];
  engine.allow({"threads", "policy", "share", "overload", "hand_over", "early_exit"});
  constexpr size_t kMostIdleModels = 64;  // cameras go through many sizes of input
  settings.engine = {
      .workers = engine["threads"].whole(usable_cpus(), 1, 1024),
      .policy = static_cast<inference::SchedulingPolicy>(engine["policy"].choice(inference::kPolicyNames)),
      .share = engine["share"].number(1, 0.01, 1),
      .most_idle_models = kMostIdleModels};
  settings.overload = static_cast<live::Governor::Mode>(
      engine["overload"].choice(std::array<std::string_view, 3>{"shed", "react", "wait"}));
  settings.hand_over = static_cast<fleet::HandOver>(engine["hand_over"].choice(fleet::kHandOverNames));
  settings.startup =
      std::format("{} {} {} {} {} {} {} {} {}", settings.listen.url(), settings.database.string(),
                  settings.detector ? settings.detector->origin() : "", settings.pose_model.file.string(),
                  static_cast<int>(settings.overload), static_cast<int>(settings.hand_over),
                  static_cast<int>(settings.engine.policy), settings.engine.workers, settings.engine.share);
  settings.early_exit = engine["early_exit"].flag(false);
  settings.startup += settings.early_exit ? " exit " : " ";
  settings.startup += settings.recordings.string() + settings.base_path +
                      (settings.tls ? settings.tls->certificate.string() + settings.tls->key.string() : "");

  if (const config::Field fleet = root["fleet"]) {
    settings.fleet = read_fleet(fleet, settings.token, folder);
    settings.fleet->policy.hand_over = settings.hand_over;
    settings.fleet->policy.early_exit = settings.early_exit;
    settings.startup += " fleet";
    for (const config::Field& part : fleet.entries())
      settings.startup += lower(part.name()) == "tenants" ? "" : part.name() + part.yaml();
  }

  const std::vector<config::Field> cameras = root["cameras"].entries();
  if (cameras.size() > kMostCameras) root["cameras"].fail(std::format("is over the limit of {}", kMostCameras));
  for (const config::Field& camera : cameras) {
    settings.cameras.push_back(
        {read_camera(camera, settings, folder), camera.yaml(),
         written_values(camera, {"source", "substream", "user", "password", "fingerprint", "capture", "transport",
                                 "timeout", "loop", "hwaccel", "fleet"})});
    if (camera["fleet"]) settings.cameras.back().on_fleet = read_offload(camera["fleet"], settings.fleet);
  }
  return settings;
}

}  // namespace saccade::server
