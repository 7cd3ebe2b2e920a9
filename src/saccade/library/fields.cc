#include "saccade/library/fields.h"

#include <unicode/unistr.h>

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/base/words.h"

namespace saccade::library {

Field Field::parse(const std::string& type, const std::string& text, const std::string& version) try {
  const output::Json json = output::with_names_restored(output::Json::parse(text));
  if (type == "boolean") return {json.get<bool>(), version};
  if (type == "string") return {json.get<std::string>(), version};
  if (type == "number") return {json.get<double>(), version};
  if (type == "tag") return {json.get<Tags>(), version};
  return {json.get<std::vector<float>>(), version};
} catch (const output::Json::exception&) {
  throw Error("a field in the library is damaged: {}", quote(text));
}

const char* Field::type() const { return std::array{"boolean", "string", "number", "tag", "vector"}[value.index()]; }

output::Json Field::json() const {
  return std::visit([](const auto& held) { return output::Json(held); }, value);
}

Tags Fields::tags() const {
  Tags all;
  for (const auto& [name, field] : *this) all.merge(get<Tags>(name).value_or(Tags()));
  return all;
}

Fields read_fields(store::Database& database, Owner owner) {
  Fields fields;
  database.run("SELECT name, type, value, version FROM fields WHERE resource = ? AND location = ?",
               {owner.resource, owner.location}, [&](const store::Row& row) {
                 fields[row.bytes(0)] = Field::parse(row.bytes(1), row.bytes(2), row.bytes(3));
               });
  return fields;
}

void write_fields(store::Database& database, Owner owner, const Fields& fields) {
  for (const auto& [name, field] : fields) {
    database.run("DELETE FROM fields WHERE resource = ? AND location = ? AND name = ?",
                 {owner.resource, owner.location, name});
    database.run(
        "INSERT INTO fields VALUES (?, ?, ?, ?, ?, ?)",
        {owner.resource, owner.location, name, field.type(), field.version, trim(output::json_line(field.json()))});
    for (const std::string& tag : fields.get<Tags>(name).value_or(Tags()))
      database.run("INSERT INTO tags VALUES (?, ?, ?, ?)", {tag, owner.resource, owner.location, name});
  }
}

void erase_fields(store::Database& database, Owner owner, const std::string& version) {
  database.run("DELETE FROM fields WHERE resource = ? AND location = ? AND version = ?",
               {owner.resource, owner.location, version});
}

std::string tag_of(std::string_view text) {
  text = trim(text);
  std::string folded;
  return icu::UnicodeString::fromUTF8(text.substr(text.starts_with('#') ? 1 : 0)).foldCase().toUTF8String(folded);
}

Tags as_spelt_in(store::Database& database, const Tags& tags) {
  Tags spelt;
  for (std::string tag : tags) {
    const size_t start = tag.find(':') + 1;  // after any pipeline's name
    const std::string wanted = plain_words(tag.substr(start));
    if (!wanted.empty() && locations_tagged(database, {tag}).empty()) {
      database.run("SELECT DISTINCT tag FROM tags", {}, [&](const store::Row& row) {
        if (plain_words(row.bytes(0)) == wanted) tag.replace(start, std::string::npos, row.bytes(0));
      });
    }
    spelt.insert(tag);
  }
  return spelt;
}

std::set<int64_t> locations_tagged(store::Database& database, const Tags& tags) {
  std::optional<std::set<int64_t>> common;
  for (const std::string& tag : tags) {
    std::set<int64_t> found;
    database.run(
        "SELECT location FROM tags WHERE tag = ?1 AND location != 0 "
        "UNION SELECT locations.id FROM tags JOIN locations USING (resource) WHERE tag = ?1 "
        "UNION SELECT location FROM tags WHERE tag = ltrim(substr(?1, instr(?1, ':') + 1)) "
        "AND name = 'feature.' || substr(?1, 1, instr(?1, ':') - 1) "
        "UNION SELECT location FROM features WHERE name = ?1 AND found",
        {tag}, [&](const store::Row& row) {
          if (!common || common->contains(row.integer(0))) found.insert(row.integer(0));
        });
    common = std::move(found);
  }
  return common.value_or(std::set<int64_t>());
}

}  // namespace saccade::library
