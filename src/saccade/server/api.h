#pragma once

#include "saccade/net/http_server.h"
#include "saccade/server/camera_manager.h"
#include "saccade/server/footage_routes.h"
#include "saccade/server/library_api.h"
#include "saccade/server/recorder.h"
#include "saccade/server/settings_file.h"

namespace saccade::server {

/// Answers every HTTP request, as openapi.yaml describes. For any thread.
class Api {
 public:
  /// All of these must outlive it.
  struct Parts {
    SettingsFile& settings;
    CameraManager& manager;
    Recorder& recorder;
    const Notifier& notifier;
    fleet::Service* fleet;  ///< Or null.
    std::function<output::Json()> status;
    std::function<void()> apply_settings;
  };
  explicit Api(Parts parts)
      : parts_(std::move(parts)),
        database_(parts_.settings.current()->database),
        base_path_(parts_.settings.current()->base_path),
        listen_(parts_.settings.current()->listen),
        footage_(*parts_.settings.current(), parts_.manager) {}

  net::Response answer(const net::Request& request);
  /// Ends long answers, so that the server can stop.
  void stop() {
    library_.stop();
    footage_.stop();
  }
  /// Now and then.
  void tidy() { footage_.tidy(); }

 private:
  net::Response route(const net::Request& request);
  net::Response route_camera(const net::Request& request, const std::string& name, std::string_view part);
  [[nodiscard]] net::Response pair_helper() const;
  net::Response add_camera(const net::Request& request);
  net::Response save(const std::string& name, const std::function<void()>& change, int status);
  net::Response picture(const net::Request& request, const live::Camera& camera);
  net::Response recent(const net::Request& request) const;
  net::Response stream(const net::Request& request);
  [[nodiscard]] CameraManager::Camera camera_named(const std::string& name) const;

  Parts parts_;
  Path database_;
  std::string base_path_;
  Address listen_;
  FootageRoutes footage_;
  LibraryApi library_;
  std::mutex changing_;
  std::mutex drawing_;  ///< Pictures are made one at a time, so that viewers cannot take the cameras' CPUs.
  struct Picture {
    std::weak_ptr<const live::TrackedFrame> tracked_frame;
    int width = 0;
    std::string jpeg;
  };
  std::map<std::string, Picture> pictures_;
  std::atomic<int> viewers_ = 0;
};

}  // namespace saccade::server
