#include "saccade/server/mqtt_bridge.h"

#include "saccade/base/text.h"

namespace saccade::server {
namespace {

using output::Json;

std::string payload_of(const Json& value) { return std::string(trim(output::json_line(value))); }

/// Fit for one level of a topic and for an id, and different for each name.
std::string slug(const std::string& name) { return escaped(name, '_', "-"); }

class CameraTopics {
 public:
  CameraTopics(const MqttSettings& settings, const Json& camera, std::map<std::string, std::string>& topics)
      : settings_(settings),
        camera_(camera),
        name_(camera.at("name")),
        base_(settings.topic + "/camera/" + name_),
        topics_(topics) {}

  void add() {
    topics_[base_ + "/status"] = camera_.at("state") == "live" ? "online" : "offline";
    sensor("objects", "Objects in view", camera_.at("objects"), "measurement");
    if (camera_.at("lines").empty()) sensor("moving", "Moving objects today", today("", ""), kRising);
    for (const auto& line : camera_.at("lines").items()) {
      for (const std::string direction : {"forward", "backward"}) {
        sensor(std::format("line/{}/{}", slug(line.key()), direction),
               std::format("{} {} today", line.key(), direction), today(line.key(), direction), kRising);
      }
    }
    for (const auto& zone : camera_.at("zones").items()) {
      sensor(std::format("zone/{}/inside", slug(zone.key())), zone.key() + " occupancy",
             camera_.at("occupancy").value(zone.key(), 0), "measurement");
      sensor(std::format("zone/{}/entered", slug(zone.key())), zone.key() + " entries today", today(zone.key(), ""),
             kRising);
    }
  }

 private:
  static constexpr const char* kRising = "total_increasing";  // Home Assistant takes a fall for a new day

  [[nodiscard]] int64_t today(const std::string& place, const std::string& direction) const {
    int64_t sum = 0;
    for (const Json& count : camera_.at("today"))
      sum += count.at("place") == place && count.at("direction") == direction ? count.at("count").get<int64_t>() : 0;
    return sum;
  }

  void sensor(std::string path, const std::string& title, int64_t value, const char* state_class) {
    const std::string topic = base_ + "/" + path;
    topics_[topic] = std::to_string(value);
    if (settings_.discovery.empty()) return;
    const std::string device = slug(settings_.topic) + "__" + name_;
    std::ranges::replace(path, '/', '-');
    topics_[std::format("{}/sensor/{}/{}/config", settings_.discovery, device, path)] =
        payload_of({{"name", title},
                    {"unique_id", device + "-" + path},
                    {"state_topic", topic},
                    {"state_class", state_class},
                    {"availability", {{{"topic", settings_.topic + "/status"}}, {{"topic", base_ + "/status"}}}},
                    {"availability_mode", "all"},
                    {"device", {{"identifiers", {device}}, {"name", name_}, {"manufacturer", "Saccade"}}}});
  }

  const MqttSettings& settings_;
  const Json& camera_;
  std::string name_, base_;
  std::map<std::string, std::string>& topics_;
};

/// For all that CameraTopics may have published, also under another one-level prefix for discovery.
std::vector<std::string> leftover_filters(const MqttSettings& settings) {
  std::vector<std::string> filters;
  for (const char* path : {"status", "objects", "moving", "line/+/+", "zone/+/+"})
    filters.push_back(settings.topic + "/camera/+/" + path);
  filters.emplace_back("+/sensor/+/+/config");
  if (settings.discovery.find('/') != std::string::npos) filters.push_back(settings.discovery + "/sensor/+/+/config");
  return filters;
}

/// The camera that a topic from those filters is about. Empty if the topic is someone else's.
std::string camera_of(const std::string& topic, const MqttSettings& settings) {
  const auto level_at = [&](size_t at) { return topic.substr(at, topic.find('/', at) - at); };
  const std::string state = settings.topic + "/camera/", device = "/sensor/" + slug(settings.topic) + "__";
  if (topic.starts_with(state)) return level_at(state.size());
  const size_t at = topic.find(device);
  return at != std::string::npos ? level_at(at + device.size()) : "";
}

}  // namespace

std::map<std::string, std::string> retained_topics(const MqttSettings& settings, const Json& status) {
  std::map<std::string, std::string> topics;
  for (const Json& camera : status.at("cameras")) CameraTopics(settings, camera, topics).add();
  return topics;
}

MqttBridge::MqttBridge(MqttSettings settings, const Path& database, const Notifier::News& news,
                       std::optional<int64_t> after)
    : settings_(std::move(settings)),
      client_(settings_.broker, settings_.topic + "/status", leftover_filters(settings_)),
      cursor_(database, news, after),
      history_(database) {}

std::string MqttBridge::problem() const {
  return client_.connection() != 0
             ? ""
             : std::format("MQTT at {}:{}: {}", settings_.broker.host, settings_.broker.port, client_.problem());
}

void MqttBridge::publish(const Notifier::News& news) {
  const int connection = client_.connection();
  if (connection == 0) return;
  for (const Json& event : cursor_.take(news)) {
    const std::string camera = event.at("camera");
    client_.publish(settings_.topic + (camera.empty() ? "" : "/camera/" + camera) + "/event", payload_of(event), false);
  }
  if (!news.status || std::exchange(status_, news.status) == news.status) return;
  const bool fresh = std::exchange(connection_, connection) != connection;
  std::map<std::string, std::string> before = std::exchange(retained_, retained_topics(settings_, *status_));
  for (const auto& [topic, payload] : retained_) {
    const auto old = before.extract(topic);
    if (fresh || !old || old.mapped() != payload) client_.publish(topic, payload, true);
  }
  for (const auto& gone : before) client_.publish(gone.first, "", true);
  clear_leftovers();
}

void MqttBridge::clear_leftovers() {
  for (const std::string& topic : client_.take_retained()) {
    const std::string camera = camera_of(topic, settings_);
    if (camera.empty() || retained_.contains(topic)) continue;
    // A camera that this server never had belongs to another one that shares the topic.
    if (retained_.contains(settings_.topic + "/camera/" + camera + "/status") || history_.knows(camera))
      client_.publish(topic, "", true);
  }
}

}  // namespace saccade::server
