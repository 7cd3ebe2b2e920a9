#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "saccade/base/files.h"
#include "saccade/base/time.h"

struct sqlite3;
struct sqlite3_stmt;

namespace saccade::store {

struct Blob {
  std::string_view bytes;
};
using Value = std::variant<int64_t, double, std::string_view, Blob>;

/// One row of a result, valid while it is being visited. NULL reads as 0 or empty.
class Row {
 public:
  explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
  [[nodiscard]] int64_t integer(int column) const;
  [[nodiscard]] double real(int column) const;
  [[nodiscard]] std::string bytes(int column) const;

 private:
  sqlite3_stmt* statement_;
};

/// What a kind of file holds.
struct Schema {
  int32_t application_id = 0;
  std::span<const char* const> migrations;  ///< One script for each version. A released one never changes.
  int first_version = 1;                    ///< That the first script makes, from nothing.
  Seconds patience = 2s;                    ///< With another writer.
  int page_bytes = 4096;                    ///< Of a new file.
  /// The log's files stay when it is closed, so that it can be opened again on a full disk or without the right to
  /// write.
  bool keep_log = false;
};

/// A connection to an SQLite file, for one thread at a time. Failures throw Error with the file's name.
class Database {
 public:
  /// For writing: creates the file or migrates it, and refuses one of another kind, or of a version that it has no
  /// script for. What is committed survives the death of the process; after a power cut, the last commits may be
  /// missing.
  Database(const Path& file, const Schema& schema);
  /// For reading, beside a writer.
  explicit Database(const Path& file);

  /// One statement, with a value for each "?".
  void run(const std::string& sql, const std::vector<Value>& values = {},
           const std::function<void(const Row&)>& visit = {});
  /// The first column of the last row, or 0.
  int64_t integer(const std::string& sql, const std::vector<Value>& values = {});
  /// All of it or, if it throws, none.
  void transact(const std::function<void()>& work);

  /// Other connections' commits are not seen during it. May be inside a transaction, or another of its kind.
  void in_snapshot(const std::function<void()>& work);
  /// Makes what has been committed survive a power cut.
  void flush();

 private:
  void open(int flags);
  void check(int status) const;

  Path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_{nullptr, nullptr};
  std::map<std::string, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> statements_;
};

}  // namespace saccade::store
