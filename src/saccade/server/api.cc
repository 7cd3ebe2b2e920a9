#include "saccade/server/api.h"

#include "saccade/base/text.h"
#include "saccade/server/discovery_routes.h"
#include "saccade/server/exchange.h"
#include "saccade/server/fleet_routes.h"
#include "saccade/server/history_routes.h"
#include "saccade/server/page.h"
#include "saccade/server/status.h"

namespace saccade::server {
namespace {

using net::Request;
using net::Response;
using output::Json;

constexpr int kMostViewers = 16;

}  // namespace

Response Api::answer(const Request& request) {
  return answer_safely([&]() -> Response {
    if (!base_path_.empty() && request.path == base_path_)
      return {308, "text/plain", "", {{"Location", base_path_ + "/"}}};
    // A proxy may or may not have taken the base off.
    if (base_path_.empty() || !request.path.starts_with(base_path_ + "/")) return route(request);
    Request inner = request;
    inner.path.erase(0, base_path_.size());
    return route(inner);
  });
}

Response Api::route(const Request& request) {
  const std::shared_ptr<const Settings> settings = parts_.settings.current();
  check_origin(request, *settings);
  const std::string asked = request.method + " " + request.path;
  if (auto page = request.method == "GET" ? page_file(request.path) : std::nullopt) return *page;
  if (asked == "GET /healthz") {
    const bool ok = parts_.recorder.problem().empty();
    return json_response({{"ok", ok}}, ok ? 200 : 503);
  }
  if (asked == "POST /api/session") return open_session(request, *settings);

  if (request.path == "/api/fleet" || request.path.starts_with("/api/fleet/"))
    return route_fleet(request, *settings, parts_.fleet);

  check_token(request, *settings);
  if (asked == "GET /metrics")
    return {200, "text/plain; version=0.0.4; charset=utf-8", metrics_text(parts_.manager, parts_.recorder)};
  if (asked == "GET /api/openapi.yaml") return {200, "application/yaml", openapi_description()};
  if (asked == "GET /api/status") return json_response(parts_.status());
  if (asked == "GET /api/stream") return stream(request);
  if (asked == "GET /api/recent") return recent(request);
  if (asked == "GET /api/counts") return get_counts(request, database_, parts_.manager, false);
  if (asked == "GET /api/counts.csv") return get_counts(request, database_, parts_.manager, true);
  if (asked == "GET /api/events") return get_events(request, database_);
  if (asked == "GET /api/events.csv") return get_events_csv(request, database_);
  if (asked == "GET /api/speeds") return get_speeds(request, database_);
  if (asked == "GET /api/recordings") return footage_.recordings(request);
  if (asked == "GET /api/video.mp4") return footage_.video(request);
  if (asked == "GET /api/tracks.jsonl") return footage_.tracks(request);
  if (asked == "POST /api/discover") return discover(request);
  if (asked == "POST /api/helpers") return pair_helper();
  if (asked == "POST /api/cameras") return add_camera(request);
  if (request.path == "/api/library" || request.path.starts_with("/api/library/"))
    return library_.route(request, *settings);
  const std::vector<std::string_view> levels = split(request.path, "/");
  const std::string item(levels.size() > 3 ? levels[3] : "");
  const std::string_view part = levels.size() > 4 ? levels[4] : "";
  if (asked.starts_with("GET /api/events/") && part == "snapshot.jpg") return get_snapshot(item, database_);
  if (levels.size() > 5) throw HttpError(404, "there is no such route; see /api/openapi.yaml");
  if (asked.starts_with("GET /api/events/") && part == "clip.mp4") return footage_.event_clip(item);
  if (request.path == "/api/study" || request.path.starts_with("/api/study/"))
    return footage_.route_study(request, item);
  if (request.path.starts_with("/api/cameras/")) return route_camera(request, item, part);
  throw HttpError(404, "there is no such route; see /api/openapi.yaml");
}

CameraManager::Camera Api::camera_named(const std::string& name) const {
  CameraManager::Camera camera = parts_.manager.find(name);
  if (!camera) throw HttpError(404, "there is no camera named " + quote(name));
  return camera;
}

Response Api::route_camera(const Request& request, const std::string& name, std::string_view part) {
  const CameraManager::Camera camera = camera_named(name);
  if (request.method == "GET" && part == "picture.jpg") return picture(request, *camera);
  if (request.method == "POST" && part == "anchor") {
    camera->anchor_anew();
    return json_response(Json::object());
  }
  if (!part.empty()) throw HttpError(404, "there is no such route; see /api/openapi.yaml");
  if (request.method == "GET") return json_response(camera_json(*camera, parts_.recorder));
  if (request.method == "DELETE") return save(name, [&] { parts_.settings.remove_camera(name); }, 200);
  if (request.method == "PATCH")
    return save(name, [&] { parts_.settings.change_camera(name, json_body(request)); }, 200);
  throw HttpError(405, "a camera takes GET, PATCH and DELETE");
}

Response Api::pair_helper() const try {
  constexpr int kPortsAbove = 3;  // the two between are a fleet's
  const auto [port, key] =
      parts_.manager.helpers().listen({listen_.host, listen_.port == 0 ? 0 : listen_.port + kPortsAbove});
  return json_response({{"port", port}, {"key", key}, {"detector", fleet::detector_digest()}});
} catch (const Error& error) {
  throw HttpError(503, error.what());
}

Response Api::add_camera(const Request& request) {
  Json body = json_body(request);
  const std::string name = text_in(body, "name");
  text_in(body, "source");
  body.erase("name");
  const auto add = [&] {
    const std::shared_ptr<const Settings> settings = parts_.settings.current();
    for (const CameraSettings& camera : settings->cameras) {
      if (lower(camera.spec.name) == lower(name))
        throw HttpError(409, "there already is a camera named " + quote(camera.spec.name));
    }
    parts_.settings.change_camera(name, body);
  };
  return save(name, add, 201);
}

Response Api::save(const std::string& name, const std::function<void()>& change, int status) {
  const std::scoped_lock lock(changing_);
  try {
    change();
  } catch (const UsageError&) {
    throw;
  } catch (const HttpError&) {
    throw;
  } catch (const Error& error) {
    throw HttpError(409, error.what());
  }
  parts_.apply_settings();
  const CameraManager::Camera camera = parts_.manager.find(name);
  return json_response(camera ? camera_json(*camera, parts_.recorder) : Json::object(), status);
}

Response Api::picture(const Request& request, const live::Camera& camera) {
  const auto width = static_cast<int>(whole_parameter(request, "width", 64, 1920).value_or(640));
  const std::scoped_lock lock(drawing_);
  const std::shared_ptr<const live::TrackedFrame> tracked_frame = camera.status().tracked_frame;
  if (!tracked_frame) throw HttpError(503, "the camera has sent no picture yet");
  std::erase_if(pictures_, [](const auto& entry) { return entry.second.tracked_frame.expired(); });
  Picture& picture = pictures_[camera.name()];
  if (picture.tracked_frame.lock() != tracked_frame || picture.width != width)
    picture = {tracked_frame, width, tracked_frame->jpeg(width)};
  return {200, "image/jpeg", picture.jpeg};
}

Response Api::recent(const Request& request) const {
  Json seconds = Json::array();
  for (const live::CoveredSpan& stretch : camera_named(text_parameter(request, "camera"))->recent()) {
    if (stretch.span.start < unix_time() - 5min) continue;
    Json places = Json::array();
    int64_t counted = 0;
    for (const auto& [name, kind] : stretch.things->places) {
      const int64_t count = stretch.counted.contains(name) ? stretch.counted.at(name) : 0;
      places.push_back({{"place", name}, {"kind", kind}, {"count", count}});
      if (kind == stretch.things->places.front().kind) counted += count;
    }
    seconds.push_back(
        {{"time", std::floor(stretch.span.start.count())}, {"counted", counted}, {"places", std::move(places)}});
    seconds.back().update(effort_json(stretch.effort));
  }
  return json_response({{"seconds", std::move(seconds)}});
}

Response Api::stream(const Request& request) {
  const int viewers = ++viewers_;
  std::shared_ptr<void> seat(&viewers_, [](std::atomic<int>* taken) { --*taken; });
  if (viewers > kMostViewers) throw HttpError(503, std::format("over the limit of {} event streams", kMostViewers));
  Response response = get_stream(request, database_, parts_.notifier, std::move(seat));
  response.pieces = [this, token = parts_.settings.current()->token, next = std::move(response.pieces)] {
    return parts_.settings.current()->token == token ? next() : std::nullopt;
  };
  return response;
}

}  // namespace saccade::server
