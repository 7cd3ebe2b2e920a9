#include "saccade/fleet/messages.h"

#include <nlohmann/json.hpp>

#include "saccade/base/error.h"
#include "saccade/base/json_depth.h"

namespace saccade::net {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Broker, host, port, user, password, tls, authorities)
}

namespace saccade::fleet {

NLOHMANN_JSON_SERIALIZE_ENUM(Stage::Role, {{Stage::Role::kRelay, "relay"},
                                           {Stage::Role::kCamera, "camera"},
                                           {Stage::Role::kPartition, "partition"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Target, stage, address, hold, fine)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Listener, request, tenant, output)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stage::Work, role, camera, source, rate, width, height, model, first, last, wanted,
                                   shapes, replies, fingerprints)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stage, id, work, targets, listeners, coarse, also_fine)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Orders, stages, models, neighbours, slowdown, interface, broker, topic)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StageReport, id, ready, problem, runs, compute_seconds, arrivals, transfer_seconds,
                                   sent_bytes, dropped, picture_bytes, coarse_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Result, stage, requests, frame, seconds, label, score)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, host, address, orders, stages, results, unit_seconds, unreachable, traffic,
                                   problem)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fetch, model, offset)

namespace {

constexpr int kControlVersion = 2;

std::string encoded(Subject subject, nlohmann::json json) {
  json["version"] = kControlVersion;
  return static_cast<char>(subject) + json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

bool has_huge_number(const nlohmann::json& json) {
  constexpr double kLargest = 1e15;
  if (json.is_structured()) return std::any_of(json.begin(), json.end(), has_huge_number);
  return json.is_number_float() && std::abs(json.get<double>()) >= kLargest;
}

template <class Message>
Message decoded(std::string_view message) try {
  constexpr int kDeepest = 10;
  message.remove_prefix(std::min<size_t>(message.size(), 1));
  if (json_depth(message) > kDeepest) throw Error("a message is damaged");
  const nlohmann::json json = nlohmann::json::parse(message);
  if (has_huge_number(json)) throw Error("a message is damaged");
  if (json.at("version") != kControlVersion) throw Error("the controller and the agent are of different releases");
  return json;
} catch (const nlohmann::json::exception&) {
  throw Error("a message is damaged");
}

}  // namespace

std::string encode(const Report& report) { return encoded(Subject::kReport, report); }
std::string encode(const Orders& orders) { return encoded(Subject::kOrders, orders); }
std::string encode(const Fetch& fetch) { return encoded(Subject::kFetch, fetch); }
Report decode_report(std::string_view message) { return decoded<Report>(message); }
Orders decode_orders(std::string_view message) { return decoded<Orders>(message); }
Fetch decode_fetch(std::string_view message) { return decoded<Fetch>(message); }

}  // namespace saccade::fleet
