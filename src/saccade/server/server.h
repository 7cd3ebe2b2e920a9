#pragma once

#include "saccade/server/api.h"
#include "saccade/server/mqtt_bridge.h"
#include "saccade/server/webhook.h"

namespace saccade::server {

/// `saccade serve`. Cameras and HTTP run from its construction on.
class Server {
 public:
  /// The settings must outlive it. `trace` is as for Recorder.
  Server(SettingsFile& settings, const Path& trace, Log log);
  ~Server();

  /// Of its page.
  [[nodiscard]] const std::string& url() const { return url_; }
  /// Of the certificate that it has made for itself, if any.
  [[nodiscard]] const std::string& fingerprint() const { return fingerprint_; }
  /// Where agents join, if there is a fleet.
  [[nodiscard]] std::optional<Address> fleet_address() const {
    return fleet_ ? std::optional(fleet_->address()) : std::nullopt;
  }
  /// Does the rounds until it is stopped: settings, load, status, MQTT and the volume rule.
  void run(const StopFlag& stop);

 private:
  output::Json status();
  void apply_settings();
  void follow_mqtt_settings();
  void follow_webhook_settings();
  void note_deliveries();
  void each_second();
  void check_volumes();
  /// Logs the line if it is news about its subject.
  void tell(const std::string& subject, const std::string& line);
  void tell_room();

  SettingsFile& settings_;
  Log log_;
  std::shared_ptr<const Settings> first_;  ///< What takes a restart to change goes by these.
  Path database_;
  std::string fingerprint_, url_;
  std::unique_ptr<net::HttpServer> http_;
  FileLock lock_;
  Notifier notifier_;
  Recorder recorder_;
  std::unique_ptr<fleet::Service> fleet_;
  CameraManager manager_;
  Api api_;
  std::mutex applying_;
  std::string token_ = first_->token;  ///< With which the helpers were paired.
  std::optional<MqttBridge> mqtt_;
  std::mutex mqtt_mutex_;
  std::optional<std::string> mqtt_problem_;  ///< None without a broker.
  std::optional<Webhook> webhook_;
  std::string webhook_problem_;                              ///< Under the same mutex.
  std::map<std::string, std::optional<int64_t>> delivered_;  ///< By channel, as last noted.
  int64_t seconds_ = 0;
  Seconds volumes_checked_;
  std::map<std::string, std::string> told_;
  size_t cameras_ = 0;
  int64_t steady_seconds_ = 0;
};

}  // namespace saccade::server
