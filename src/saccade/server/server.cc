#include "saccade/server/server.h"

#include <malloc.h>

#include "saccade/base/calendar.h"
#include "saccade/base/text.h"
#include "saccade/net/own_certificate.h"
#include "saccade/server/status.h"
#include "saccade/server/volume_watch.h"

namespace saccade::server {
namespace {

constexpr Seconds kVolumePeriod = 15min;
constexpr Seconds kLateEvents = 30s;

Seconds last_settled_period_end() { return local_floor(unix_time() - kLateEvents, kVolumePeriod); }

std::string own_certificate(const Settings& settings) {
  std::vector<std::string> names = own_names(settings);
  std::erase_if(names, [](const std::string& name) { return escaped(name, '%', ".-:") != name; });
  return settings.own_certificate ? net::keep_own_certificate(settings.tls->certificate, names) : "";
}

}  // namespace

Server::Server(SettingsFile& settings, const Path& trace, Log log)
    : settings_(settings),
      log_(std::move(log)),
      first_(settings.current()),
      database_(settings.current()->database),
      fingerprint_(own_certificate(*first_)),
      http_(std::make_unique<net::HttpServer>(first_->listen.host, first_->listen.port, first_->tls)),
      lock_(database_.string() + ".lock", database_.string() + ": another server is using it"),
      recorder_(*first_, trace, notifier_, log_),
      fleet_(settings.current()->fleet ? std::make_unique<fleet::Service>(*settings.current()->fleet, log_) : nullptr),
      manager_(*settings.current(), recorder_, fleet_.get()),
      api_({settings_, manager_, recorder_, notifier_, fleet_.get(), [this] { return status(); },
            [this] { apply_settings(); }}),
      volumes_checked_(last_settled_period_end()) {
  // Left to itself, glibc soon puts frames in its heaps, where each reconnection strands some.
  mallopt(M_MMAP_THRESHOLD, 192 << 10);
  mallopt(M_TRIM_THRESHOLD, 2 << 20);
  url_ = std::format("{}://{}{}", first_->tls ? "https" : "http", Address{first_->listen.host, http_->port()}.text(),
                     first_->base_path);
  for (const char* channel : {"mqtt", "webhook"}) delivered_[channel] = History(database_).delivered(channel);
  follow_mqtt_settings();
  follow_webhook_settings();
  note_deliveries();
  apply_settings();
  http_->start([this](const net::Request& request) { return api_.answer(request); },
               {LibraryApi::kUploadPath, first_->base_path + LibraryApi::kUploadPath});
}

Server::~Server() {
  notifier_.post([](Notifier::News& news) { news.closed = true; });
  note_deliveries();
  api_.stop();
  http_.reset();
}

void Server::apply_settings() {
  const std::scoped_lock lock(applying_);
  const std::shared_ptr<const Settings> settings = settings_.current();
  if (fleet_) fleet_->revoke_all_but(settings->fleet ? settings->fleet->tenants : std::vector<fleet::Tenant>());
  if (std::exchange(token_, settings->token) != settings->token) manager_.helpers().close();
  manager_.apply(settings->cameras);
  recorder_.set_retention(settings->keep);
}

output::Json Server::status() {
  std::unique_lock lock(mqtt_mutex_);
  const std::optional<std::string> mqtt = mqtt_problem_;
  const std::string webhook = webhook_problem_;
  lock.unlock();
  output::Json json = status_json(manager_, recorder_,
                                  !mqtt           ? "off"
                                  : mqtt->empty() ? "connected"
                                                  : "down",
                                  {settings_.problem(), mqtt.value_or(""), webhook});
  json["fleet"] = fleet_ != nullptr;
  for (const std::string& warning : fleet_ ? fleet_->warnings() : std::vector<std::string>())
    json["warnings"].push_back(warning);
  json["library"] = settings_.current()->library.has_value();
  return json;
}

void Server::run(const StopFlag& stop) {
  constexpr auto kRoundsASecond = static_cast<int>(1s / live::Governor::kPeriod);
  for (int64_t round = 1; stop.sleep(live::Governor::kPeriod); ++round) {
    try {
      manager_.govern();
      if (round % kRoundsASecond == 0) each_second();
      if (mqtt_) mqtt_->publish(notifier_.latest());
      note_deliveries();
    } catch (const std::exception& error) {
      tell("error", error.what());
    }
    // Each camera's thread has an arena of its own, which would keep what a reconnection freed.
    if (round % (10 * kRoundsASecond) == 0) malloc_trim(0);
  }
}

void Server::follow_mqtt_settings() {
  const auto wanted = settings_.current()->mqtt;
  if (wanted == (mqtt_ ? std::optional(mqtt_->settings()) : std::nullopt)) return;
  if (fleet_) fleet_->set_broker(wanted ? wanted->broker : net::Broker(), wanted ? wanted->topic : "");
  mqtt_.reset();
  if (wanted) mqtt_.emplace(*wanted, database_, notifier_.latest(), delivered_["mqtt"]);
}

void Server::follow_webhook_settings() {
  const auto wanted = settings_.current()->webhook;
  if (wanted == (webhook_ ? std::optional(webhook_->settings()) : std::nullopt)) return;
  webhook_.reset();
  if (wanted) webhook_.emplace(*wanted, database_, notifier_, delivered_["webhook"]);
}

void Server::note_deliveries() {
  const auto note = [&](const char* channel, auto& sender) {
    const std::optional<int64_t> event = sender ? std::optional(sender->delivered()) : std::nullopt;
    if (std::exchange(delivered_[channel], event) != event) recorder_.note_delivered(channel, event);
  };
  note("mqtt", mqtt_);
  note("webhook", webhook_);
}

void Server::each_second() {
  if (settings_.reload()) {
    apply_settings();
    log_("the settings were reloaded");
  }
  follow_mqtt_settings();
  follow_webhook_settings();
  {
    const std::scoped_lock lock(mqtt_mutex_);
    mqtt_problem_ = mqtt_ ? std::optional(mqtt_->problem()) : std::nullopt;
    webhook_problem_ = webhook_ ? webhook_->problem() : "";
  }
  api_.tidy();
  tell("webhook", webhook_ ? webhook_->problem() : "");
  if (const std::string problem = recorder_.video().problem();
      std::exchange(told_["video"], problem) != problem && !problem.empty())
    recorder_.add(live::CameraEvent::alert(unix_time(), "", "storage", problem));
  if (++seconds_ % (24h / 1s) == 0 && own_certificate(*first_) != fingerprint_)
    tell("certificate", "its certificate was renewed: " + own_certificate(*first_));
  tell("settings", settings_.problem());
  if (mqtt_) tell("mqtt", mqtt_->problem().empty() ? "MQTT is connected" : mqtt_->problem());
  if (fleet_) tell("fleet", join(fleet_->warnings(), "; "));
  tell_room();
  const auto now = std::make_shared<const output::Json>(status());
  notifier_.post([&](Notifier::News& news) { news.status = now; });
  check_volumes();
}

void Server::tell(const std::string& subject, const std::string& line) {
  if (std::exchange(told_[subject], line) != line && !line.empty()) log_(line);
}

// Once for each number of cameras, when they have run long enough to tell.
void Server::tell_room() {
  constexpr int kMeasuredAfter = 30;
  const size_t cameras = manager_.cameras().size();
  steady_seconds_ = std::exchange(cameras_, cameras) == cameras ? steady_seconds_ + 1 : 0;
  if (const auto room = manager_.load().room; room && cameras > 0 && steady_seconds_ == kMeasuredAfter)
    log_(std::format("there is room for about {} more cameras like these", *room));
}

void Server::check_volumes() {
  const Seconds end = last_settled_period_end();
  if (std::exchange(volumes_checked_, end) >= end) return;
  History history(database_);
  for (const CameraManager::Camera& camera : manager_.cameras()) {
    const live::SpecChanges::Spec spec = camera->spec();
    if (!spec->alerts.volume) continue;
    for (live::CameraEvent& alert : check_volume(history, spec->name, spec->site, {end - kVolumePeriod, end})) {
      constexpr int kPictureWidth = 640;
      if (const auto latest = camera->status().tracked_frame) alert.snapshot = latest->jpeg(kPictureWidth);
      recorder_.add(std::move(alert));
    }
  }
}

}  // namespace saccade::server
