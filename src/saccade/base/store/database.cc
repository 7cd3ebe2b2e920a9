#include "saccade/base/store/database.h"

#include <sqlite3.h>

#include "saccade/base/error.h"

namespace saccade::store {
namespace {

struct Binder {
  sqlite3_stmt* statement;
  int index;

  int operator()(int64_t value) const { return sqlite3_bind_int64(statement, index, value); }
  int operator()(double value) const { return sqlite3_bind_double(statement, index, value); }
  int operator()(std::string_view text) const {
    return sqlite3_bind_text64(statement, index, text.empty() ? "" : text.data(), text.size(), nullptr, SQLITE_UTF8);
  }
  int operator()(Blob blob) const {
    return sqlite3_bind_blob64(statement, index, blob.bytes.data(), blob.bytes.size(), nullptr);
  }
};

}  // namespace

int64_t Row::integer(int column) const { return sqlite3_column_int64(statement_, column); }
double Row::real(int column) const { return sqlite3_column_double(statement_, column); }
std::string Row::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return data == nullptr ? "" : std::string(data, sqlite3_column_bytes(statement_, column));
}

Database::Database(const Path& file) : file_(file) { open(SQLITE_OPEN_READONLY); }

Database::Database(const Path& file, const Schema& schema) : file_(file) {
  open(SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
  sqlite3_busy_timeout(connection_.get(), static_cast<int>(schema.patience / 1ms));
  int keep_log = schema.keep_log ? 1 : 0;
  sqlite3_file_control(connection_.get(), nullptr, SQLITE_FCNTL_PERSIST_WAL, &keep_log);
  run(std::format("PRAGMA page_size = {}", schema.page_bytes));
  if (integer("PRAGMA application_id") != schema.application_id && integer("SELECT count(*) FROM sqlite_schema") > 0)
    throw Error("{}: is a database of another kind", file.string());
  const int64_t found = integer("PRAGMA user_version");
  const int64_t latest = schema.first_version + std::ssize(schema.migrations) - 1;
  if (found < 0 || found > latest) {
    throw Error("{}: has version {}, from a later Saccade; this one reads up to {}", file.string(), found, latest);
  }
  if (found > 0 && found < schema.first_version) {
    throw Error("{}: has version {}, from an unreleased Saccade, and cannot be read; move it away and make it again",
                file.string(), found);
  }
  run("PRAGMA journal_mode = WAL");
  run("PRAGMA synchronous = NORMAL");
  run("PRAGMA journal_size_limit = 8000000");
  for (int64_t version = std::max<int64_t>(found + 1, schema.first_version); version <= latest; ++version) {
    transact([&] {
      check(sqlite3_exec(connection_.get(), schema.migrations[version - schema.first_version], nullptr, nullptr,
                         nullptr));
      run(std::format("PRAGMA application_id = {}", schema.application_id));
      run(std::format("PRAGMA user_version = {}", version));
    });
  }
}

void Database::open(int flags) {
  sqlite3* connection = nullptr;
  const int status = sqlite3_open_v2(std::filesystem::absolute(file_).c_str(), &connection, flags, nullptr);
  connection_ = {connection, sqlite3_close_v2};
  check(status);
  sqlite3_busy_timeout(connection, 2000);
}

void Database::check(int status) const {
  if (status != SQLITE_OK && status != SQLITE_DONE)
    throw Error("{}: {}", file_.string(), sqlite3_errmsg(connection_.get()));
}

void Database::run(const std::string& sql, const std::vector<Value>& values,
                   const std::function<void(const Row&)>& visit) {
  if (!statements_.contains(sql)) {
    sqlite3_stmt* fresh = nullptr;
    check(sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &fresh, nullptr));
    statements_.try_emplace(sql, fresh, sqlite3_finalize);
  }
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(statements_.at(sql).get(), sqlite3_reset);
  int index = 0;
  for (const Value& value : values) check(std::visit(Binder{statement.get(), ++index}, value));
  int status = 0;
  while ((status = sqlite3_step(statement.get())) == SQLITE_ROW) {
    if (visit) visit(Row(statement.get()));
  }
  check(status);
}

int64_t Database::integer(const std::string& sql, const std::vector<Value>& values) {
  int64_t result = 0;
  run(sql, values, [&](const Row& row) { result = row.integer(0); });
  return result;
}

void Database::transact(const std::function<void()>& work) {
  run("BEGIN IMMEDIATE");
  try {
    work();
    run("COMMIT");
  } catch (...) {
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);  // a full disk may have done so already
    throw;
  }
}

void Database::in_snapshot(const std::function<void()>& work) {
  run("SAVEPOINT snapshot");
  try {
    work();
  } catch (...) {
    sqlite3_exec(connection_.get(), "RELEASE snapshot", nullptr, nullptr, nullptr);  // the failure may have done so
    throw;
  }
  run("RELEASE snapshot");
}

// A checkpoint syncs the log first. If it then finds no room in the file, the log still has it all.
void Database::flush() {
  sqlite3_wal_checkpoint_v2(connection_.get(), nullptr, SQLITE_CHECKPOINT_PASSIVE, nullptr, nullptr);
}

}  // namespace saccade::store
