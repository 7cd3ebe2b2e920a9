#include "saccade/server/fleet_routes.h"

#include "saccade/base/config/yaml_field.h"
#include "saccade/base/text.h"
#include "saccade/server/exchange.h"

namespace saccade::server {
namespace {

/// Null for the operator.
const fleet::Tenant* tenant_of(const net::Request& request, const Settings& settings) {
  if (settings.fleet) {
    for (const fleet::Tenant& tenant : settings.fleet->tenants) {
      if (bears(request, tenant.token)) return &tenant;
    }
  }
  check_token(request, settings);
  return nullptr;
}

std::optional<double> number_in(const output::Json& body, const char* key, double least, double most) {
  if (!body.contains(key) || body.at(key).is_null()) return std::nullopt;
  if (!body.at(key).is_number() || body.at(key) < least || body.at(key) > most)
    throw UsageError("'{}' must be a number from {} to {}", key, least, most);
  return body.at(key).get<double>();
}

std::vector<std::string> texts_in(const output::Json& body, const char* key) {
  if (!body.contains(key) || body.at(key).is_null()) return {};
  const output::Json& list = body.at(key);
  if (!list.is_array() || !std::all_of(list.begin(), list.end(), std::mem_fn(&output::Json::is_string)))
    throw UsageError("'{}' must be a list of texts", key);
  return list;
}

fleet::Request fleet_request_in(const output::Json& body) {
  constexpr std::array<std::string_view, 9> kKeys{"camera",   "task",     "model", "latency_ms", "accuracy",
                                                  "duration", "priority", "lines", "classes"};
  constexpr double kLongestSeconds = 10 * 366 * 86400;
  for (const auto& [key, value] : body.items()) {
    if (std::ranges::count(kKeys, key) == 0)
      throw UsageError("{} is no part of a request; {}", quote(key), config::suggestion(key, kKeys));
  }
  const auto name_in = [&](const char* key) { return lower(trim(text_in(body, key))); };
  const std::optional<double> latency = number_in(body, "latency_ms", 1, 3'600'000);
  if (!latency) throw UsageError("'latency_ms' is needed");
  fleet::Request request{{0, name_in("camera"), name_in("task"), body.contains("model") ? name_in("model") : "",
                          *latency * 1ms, number_in(body, "accuracy", 0, 1).value_or(0)}};
  if (const std::optional<double> seconds = number_in(body, "duration", 1, kLongestSeconds))
    request.duration = Seconds(*seconds);
  const double priority = number_in(body, "priority", 0, fleet::kHighestPriority).value_or(0);
  if (priority != std::floor(priority)) throw UsageError("'priority' must be a whole number");
  request.priority = static_cast<int>(priority);
  request.terms = {texts_in(body, "lines"), texts_in(body, "classes")};
  return request;
}

net::Response post_fleet_request(const net::Request& asked, fleet::Service& service, const fleet::Tenant* tenant) try {
  fleet::Request request = fleet_request_in(json_body(asked));
  if (tenant != nullptr && !tenant->may_see(request.query.camera)) {
    throw HttpError(403, std::format("{} may use only these cameras: {}", tenant->name,
                                     join({tenant->cameras.begin(), tenant->cameras.end()}, ", ")));
  }
  if (tenant != nullptr && request.priority > tenant->most_priority)
    throw HttpError(403, std::format("{} may ask for a priority of {} at most", tenant->name, tenant->most_priority));
  return json_response(service.submit(std::move(request), tenant), 201);
} catch (const fleet::Impossible& impossible) {
  return json_response(json_of(impossible.why), 422);
} catch (const fleet::OverQuota& over) {
  throw HttpError(429, over.what());
}

}  // namespace

net::Response route_fleet(const net::Request& request, const Settings& settings, fleet::Service* service) {
  const fleet::Tenant* tenant = tenant_of(request, settings);
  if (service == nullptr)
    throw HttpError(404, "this server has no fleet; add 'fleet' to its settings, and start it again");
  const std::string asked = request.method + " " + request.path;
  if (asked == "GET /api/fleet") return json_response(service->status(tenant));
  if (asked == "GET /api/fleet/requests") return json_response(service->requests(tenant));
  if (asked == "POST /api/fleet/requests") return post_fleet_request(request, *service, tenant);

  const bool of_results = asked == "GET /api/fleet/results";
  constexpr std::string_view kOne = "/api/fleet/requests/";
  if (!of_results && (!request.path.starts_with(kOne) || (request.method != "GET" && request.method != "DELETE")))
    throw HttpError(404, "there is no such route; see /api/openapi.yaml");
  const std::string written = of_results ? text_parameter(request, "request") : request.path.substr(kOne.size());
  const double number = to_number(written).value_or(0);
  const int64_t id =
      number >= 1 && number <= kLargestId && number == std::floor(number) ? static_cast<int64_t>(number) : 0;
  const std::optional<output::Json> found =
      of_results ? service->results(id, whole_parameter(request, "after", 0, kLargestId).value_or(0), tenant)
      : request.method == "GET" ? service->request(id, tenant)
                                : service->cancel(id, tenant);
  if (!found) throw HttpError(404, "you have no request " + quote(written));
  return json_response(*found);
}

}  // namespace saccade::server
