#include "saccade/library/index/vector_table.h"

#include "saccade/base/error.h"
#include "saccade/library/index/packing.h"

namespace saccade::index {

void Rows::add(int64_t id, std::string_view bytes) {
  ids.push_back(id);
  packed += bytes;
}

void Rows::unpack(size_t first, size_t count, std::vector<float>& units) const {
  units.resize(count * dimensions);
  for (size_t row = 0; row < count; ++row) unpack_to(at(first + row), &units[row * dimensions]);
}

VectorTable::VectorTable(store::Database& database, const IndexSpec& spec)
    : database_(database),
      name_(spec.table),
      dimensions_(spec.dimensions),
      find_sql_(std::format("SELECT vector FROM {} WHERE id = ?", name_)) {}

std::string VectorTable::checked(int64_t id, std::string bytes) const {
  if (bytes.size() != dimensions_)
    throw Error("{}: vector {} has {} dimensions instead of {}", name_, id, bytes.size(), dimensions_);
  return bytes;
}

std::optional<std::string> VectorTable::find(int64_t id) const {
  std::optional<std::string> found;
  database_.run(find_sql_, {id}, [&](const store::Row& row) { found = checked(id, row.bytes(0)); });
  return found;
}

Rows VectorTable::find_all(std::span<const int64_t> ids) const {
  Rows rows = no_rows();
  for (const int64_t id : ids) {
    if (!rows.ids.empty() && rows.ids.back() == id) continue;
    if (const auto bytes = find(id)) rows.add(id, *bytes);
  }
  return rows;
}

void VectorTable::read(Rows& rows, int64_t after, int64_t last) const {
  database_.run(std::format("SELECT id, vector FROM {} WHERE id > ? AND id <= ? ORDER BY id", name_), {after, last},
                [&](const store::Row& row) { rows.add(row.integer(0), checked(row.integer(0), row.bytes(1))); });
}

std::vector<int64_t> VectorTable::ids() const {
  std::vector<int64_t> all;
  database_.run(std::format("SELECT id FROM {} ORDER BY id", name_), {},
                [&](const store::Row& row) { all.push_back(row.integer(0)); });
  return all;
}

int64_t VectorTable::count_after(int64_t id) const {
  return database_.integer(std::format("SELECT count(*) FROM {} WHERE id > ?", name_), {id});
}

int64_t VectorTable::last_issued() const {
  return database_.integer("SELECT seq FROM sqlite_sequence WHERE name = ? COLLATE NOCASE", {name_});
}

}  // namespace saccade::index
