#pragma once

#include "saccade/counting/live/camera_spec.h"
#include "saccade/counting/live/governor.h"
#include "saccade/fleet/offload.h"
#include "saccade/inference/catalogue.h"
#include "saccade/inference/service.h"
#include "saccade/net/mqtt_client.h"
#include "saccade/server/guard.h"

namespace saccade::server {

struct Retention {
  Seconds events = 30 * 24h;
  Seconds counts = 730 * 24h;
  int64_t snapshot_bytes = 1'000'000'000;
  Seconds video = 7 * 24h;
  Seconds tracks = 30 * 24h;
  double disk_share = 0.2;  ///< The most that video takes.
};

struct MqttSettings {
  net::Broker broker;
  std::string topic = "saccade";
  std::string discovery = "homeassistant";  ///< Empty for none.

  bool operator==(const MqttSettings&) const = default;
};

struct WebhookSettings {
  std::string url, token;
  std::vector<std::string> events;  ///< Kinds of alert. Empty for all.

  bool operator==(const WebhookSettings&) const = default;
};

inline const std::vector<std::string> kEventKinds{"crossing", "enter", "leave", "movement", "object", "speed"};
inline const std::vector<std::string> kAlertKinds{"watch",   "speeder", "crowded", "volume",   "moved",
                                                  "blinded", "down",    "up",      "overload", "storage"};

struct CameraSettings {
  live::CameraSpec spec;
  std::string fingerprint;  ///< Differs when the spec does.
  std::string connection;   ///< Differs when it takes a new one.
  std::optional<fleet::OffloadOptions> on_fleet;
};

/// docs/server.md describes the file.
struct Settings : Access {
  bool own_certificate = false;  ///< That of `tls` is to be made.
  Path database;
  Path recordings;
  std::optional<Path> library;
  std::vector<std::string> shards;  ///< Servers that answer searches in its place.
  Retention keep;
  inference::ServiceOptions engine;
  live::Governor::Mode overload = live::Governor::Mode::kForecast;
  bool early_exit = false;
  fleet::HandOver hand_over = fleet::HandOver::kAuto;
  std::optional<inference::Model> detector;  ///< None: chosen for each camera by its classes.
  inference::Model pose_model;
  std::string startup;  ///< Differs when something does that only a new start takes up.
  std::optional<MqttSettings> mqtt;
  std::optional<WebhookSettings> webhook;
  std::optional<fleet::Settings> fleet;
  std::vector<CameraSettings> cameras;
};

/// Paths are relative to `folder`. `listen` overrides the file's. Throws SettingsError.
Settings parse_settings(const std::string& yaml, const Path& folder, const std::optional<Address>& listen = {});

}  // namespace saccade::server
