#include "saccade/library/features.h"

#include <numeric>

#include "saccade/base/text.h"
#include "saccade/base/words.h"
#include "saccade/library/resources.h"

namespace saccade::library {
namespace {

std::string stored_form(const Field& field) {
  if (const auto* vector = std::get_if<std::vector<float>>(&field.value))
    return {reinterpret_cast<const char*>(vector->data()), vector->size() * sizeof(float)};
  return std::string(trim(output::json_line(field.json())));
}

std::vector<float> floats_in(const std::string& bytes) {
  std::vector<float> floats(bytes.size() / sizeof(float));
  std::copy_n(bytes.data(), floats.size() * sizeof(float), reinterpret_cast<char*>(floats.data()));
  return floats;
}

/// "Don't" and "U.S.A." are also found as "dont" and "usa".
std::string searchable_words(std::string_view text) {
  std::string words = plain_words(text);
  for (const std::string_view piece : split(text, " ")) {
    const std::vector<std::string> parts = words_of(piece);
    if (parts.size() > 1) words += " " + join(parts, "");
  }
  return words;
}

bool is_something(const Field& field) {
  return std::visit([]<class Held>(const Held& held) { return held != Held(); }, field.value);
}

}  // namespace

void write_feature(store::Database& database, const Location& location, const Feature& feature) {
  const auto& [name, signature, field, failure, mentions] = feature;
  if (database.integer("SELECT count(*) FROM locations WHERE id = ? AND resource = ? AND digest = ?",
                       {location.id, location.resource, location.digest}) == 0)
    return;
  const char* const absence = failure.empty() ? "skipped" : "failed";
  database.run("DELETE FROM features WHERE location = ? AND name = ?", {location.id, name});
  database.run("INSERT INTO features VALUES (?, ?, ?, ?, ?, ?)",
               {location.id, name, signature, field ? field->type() : absence, int64_t{field && is_something(*field)},
                store::Blob{field ? stored_form(*field) : failure}});
  if (const Tags* tags = field ? std::get_if<Tags>(&field->value) : nullptr) {
    for (const std::string& tag : *tags)
      database.run("INSERT INTO tags VALUES (?, 0, ?, ?)", {tag, location.id, std::string(kFeaturePrefix) + name});
  }
  for (const auto& [text, kind, score, span] : mentions) {
    const int64_t id =
        database.integer("INSERT INTO mentions VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING id",
                         {location.id, name, text, score, milliseconds_in(span.start), milliseconds_in(span.end)});
    database.run("INSERT INTO mention_words (rowid, words) VALUES (?, ?)", {id, searchable_words(text)});
  }
}

Fields read_features(store::Database& database, int64_t location, bool bulky) {
  Fields fields;
  database.run(
      "SELECT name, type, value, signature FROM features WHERE location = ? AND "
      "(type IN ('boolean', 'number', 'tag') OR (? AND type IN ('string', 'vector')))",
      {location, int64_t{bulky}}, [&](const store::Row& row) {
        fields[std::string(kFeaturePrefix) + row.bytes(0)] =
            row.bytes(1) == "vector" ? Field{floats_in(row.bytes(2)), row.bytes(3)}
                                     : Field::parse(row.bytes(1), row.bytes(2), row.bytes(3));
      });
  return fields;
}

std::vector<SetAside> files_set_aside(store::Database& database, const std::string& feature) {
  std::vector<SetAside> files;
  database.run(
      "SELECT path, value FROM features JOIN locations ON id = location WHERE name = ? AND type = 'failed' "
      "ORDER BY path",
      {feature}, [&](const store::Row& row) { files.push_back({row.bytes(0), feature, row.bytes(1)}); });
  return files;
}

int64_t count_lacking(store::Database& database, const std::string& name, const std::string& signature) {
  return database.integer(
      "SELECT count(*) FROM locations WHERE NOT dead AND id NOT IN "
      "(SELECT location FROM features WHERE name = ? AND signature = ?)",
      {name, signature});
}

std::map<int64_t, double> likeness_to(store::Database& database, const std::string& name, const std::string& signature,
                                      std::span<const float> vector) {
  std::map<int64_t, double> likeness;
  database.run("SELECT location, value FROM features WHERE name = ? AND signature = ? AND type = 'vector'",
               {name, signature}, [&](const store::Row& row) {
                 const std::vector<float> other = floats_in(row.bytes(1));
                 if (other.size() == vector.size())
                   likeness[row.integer(0)] = std::inner_product(vector.begin(), vector.end(), other.begin(), 0.0);
               });
  return likeness;
}

}  // namespace saccade::library
