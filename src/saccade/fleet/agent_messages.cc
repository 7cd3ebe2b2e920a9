#include "saccade/fleet/agent_messages.h"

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
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AnalysisTerms, lines, classes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AnalysisOrder::Work, camera, source, fingerprints, rate, poses, accuracy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AnalysisOrder::Subscriber, request, tenant, task, terms, earlier)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AnalysisOrder, id, work, subscribers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Assignment, stages, models, neighbours, slowdown, interface, broker, topic, analyses,
                                   cores, hand_over, early_exit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StageReport, id, ready, problem, runs, compute_seconds, arrivals, transfer_seconds,
                                   sent_bytes, dropped, picture_bytes, coarse_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SeenObject, track, name, score, box, keypoints)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AnalysisAnswer, totals, objects)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Result, stage, requests, frame, seconds, label, score, answer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HandedOver, pictures, features, taken_back, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, address, stages, results, unit_seconds, unreachable, traffic, problem, busy,
                                   excess, handed_over)

namespace {

std::string to_payload(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

bool has_huge_number(const nlohmann::json& json) {
  constexpr double kLargest = 1e15;  // converting more to an integer could overflow
  if (json.is_structured()) return std::any_of(json.begin(), json.end(), has_huge_number);
  return json.is_number_float() && std::abs(json.get<double>()) >= kLargest;
}

template <class Value>
Value from_payload(std::string_view payload) try {
  constexpr int kDeepest = 10;  // bounds the recursion; no real payload is as deep
  if (json_depth(payload) > kDeepest) throw Error("a message is damaged");
  const nlohmann::json json = nlohmann::json::parse(payload);
  if (has_huge_number(json)) throw Error("a message is damaged");
  return json;
} catch (const nlohmann::json::exception&) {
  throw Error("a message is damaged");
}

}  // namespace

Message heartbeat_of(const Report& report, int64_t assignment) {
  return {Message::Kind::kHeartbeat, report.host, assignment, to_payload(report)};
}

Message message_of(const Assignment& assignment) {
  Message message{.kind = Message::Kind::kAssignment, .payload = to_payload(assignment)};
  message.number = static_cast<int64_t>(std::hash<std::string>()(message.payload));
  return message;
}

Report report_in(const Message& heartbeat) {
  auto report = from_payload<Report>(heartbeat.payload);
  report.host = heartbeat.subject;
  return report;
}

Assignment assignment_in(const Message& message) { return from_payload<Assignment>(message.payload); }

}  // namespace saccade::fleet
