#pragma once

#include "saccade/server/notifier.h"

namespace saccade::server {

/// The retained topics and their payloads for a status, Home Assistant's discovery among them.
std::map<std::string, std::string> retained_topics(const MqttSettings& settings, const output::Json& status);

/// Keeps a broker up to date. After an outage it sends the events that were missed, and all retained topics again.
/// It clears those that an earlier run left for lines, zones and cameras that are gone.
class MqttBridge {
 public:
  MqttBridge(MqttSettings settings, const Path& database, const Notifier::News& news,
             std::optional<int64_t> after = {});

  [[nodiscard]] int64_t last_sent() const { return cursor_.position(); }
  void publish(const Notifier::News& news);
  [[nodiscard]] const MqttSettings& settings() const { return settings_; }
  /// Empty while it is connected.
  [[nodiscard]] std::string problem() const;

 private:
  void clear_leftovers();

  MqttSettings settings_;
  net::MqttClient client_;
  EventCursor cursor_;
  History history_;
  int connection_ = 0;
  std::shared_ptr<const output::Json> status_;
  std::map<std::string, std::string> retained_;
};

}  // namespace saccade::server
