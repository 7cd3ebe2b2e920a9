#include "saccade/fleet/ledger.h"

#include <algorithm>

namespace saccade::fleet {
namespace {

constexpr int32_t kLedgerId = 0x53464C54;  // "SFLT"
constexpr std::array kLedgerMigrations{R"(
CREATE TABLE runs (last INTEGER NOT NULL);
INSERT INTO runs VALUES (0);
CREATE TABLE requests (
  id INTEGER PRIMARY KEY AUTOINCREMENT, tenant TEXT NOT NULL, camera TEXT NOT NULL, task TEXT NOT NULL,
  model TEXT NOT NULL, latency REAL NOT NULL, accuracy REAL NOT NULL, priority INTEGER NOT NULL, duration REAL,
  submitted REAL NOT NULL, started REAL, waited REAL NOT NULL DEFAULT 0, ending TEXT);
CREATE INDEX requests_by_tenant ON requests (tenant, id);
)",
                                       R"(
ALTER TABLE requests ADD COLUMN lines TEXT NOT NULL DEFAULT '[]';
ALTER TABLE requests ADD COLUMN classes TEXT NOT NULL DEFAULT '[]';
ALTER TABLE requests ADD COLUMN totals TEXT NOT NULL DEFAULT '{}';
)"};

std::string json_text(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::optional<Seconds> unless_zero(double seconds) {
  return seconds > 0 ? std::optional(Seconds(seconds)) : std::nullopt;
}

}  // namespace

Ledger::Ledger(const Path& file) : database_(file, {kLedgerId, kLedgerMigrations}) {}

int64_t Ledger::begin_run() { return database_.integer("UPDATE runs SET last = last + 1 RETURNING last"); }

int64_t Ledger::add(const Request& request) {
  const Query& query = request.query;
  const int64_t id = database_.integer(
      "INSERT INTO requests (tenant, camera, task, model, latency, accuracy, priority, duration, submitted, lines, "
      "classes) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, nullif(?, 0), ?, ?, ?) RETURNING id",
      {request.tenant, query.camera, query.task, query.model, query.latency.count(), query.accuracy,
       int64_t{request.priority}, request.duration.value_or(0s).count(), request.submitted.count(),
       json_text(request.terms.lines), json_text(request.terms.classes)});
  database_.flush();
  return id;
}

void Ledger::update(const Request& request) {
  database_.run(
      "UPDATE requests SET started = nullif(?, 0), waited = ?, ending = nullif(?, ''), totals = ? WHERE id = ?",
      {request.started.value_or(0s).count(), request.waited.count(),
       request.is_over() ? Request::kStateNames[static_cast<size_t>(request.state)] : "", json_text(request.totals),
       request.query.id});
  if (!request.is_over()) return;
  database_.run(
      "DELETE FROM requests WHERE id IN (SELECT id FROM requests WHERE tenant = ? AND ending NOT NULL "
      "ORDER BY id DESC LIMIT -1 OFFSET ?)",
      {request.tenant, kEndedKept});
}

std::vector<Request> Ledger::all() {
  using enum Request::State;
  std::vector<Request> requests;
  database_.run(
      "SELECT id, camera, task, model, latency, accuracy, tenant, priority, duration, submitted, started, ending, "
      "waited, lines, classes, totals "
      "FROM requests ORDER BY id",
      {}, [&](const store::Row& row) {
        const std::string ending = row.bytes(11);
        requests.push_back(
            {.query = {row.integer(0), row.bytes(1), row.bytes(2), row.bytes(3), Seconds(row.real(4)), row.real(5)},
             .tenant = row.bytes(6),
             .priority = static_cast<int>(row.integer(7)),
             .duration = unless_zero(row.real(8)),
             .submitted = Seconds(row.real(9)),
             .started = unless_zero(row.real(10)),
             .state = ending.empty()     ? kQueued
                      : ending == "done" ? kDone
                                         : kCancelled,
             .waited = Seconds(row.real(12)),
             .terms = {nlohmann::json::parse(row.bytes(13)), nlohmann::json::parse(row.bytes(14))},
             .totals = nlohmann::json::parse(row.bytes(15))});
      });
  return requests;
}

}  // namespace saccade::fleet
