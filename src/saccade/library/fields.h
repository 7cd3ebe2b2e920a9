#pragma once

#include <map>
#include <set>
#include <variant>

#include "saccade/base/store/database.h"
#include "saccade/output/json.h"

// The forward index: each resource's compound feature vector, and the inverted index of its tags.
namespace saccade::library {

using Tags = std::set<std::string>;

struct Field {
  std::variant<bool, std::string, double, Tags, std::vector<float>> value;
  std::string version;  ///< Of what made it.

  /// From its type() and its json().
  static Field parse(const std::string& type, const std::string& text, const std::string& version);

  /// "boolean", "string", "number", "tag" or "vector".
  [[nodiscard]] const char* type() const;
  [[nodiscard]] output::Json json() const;
};

struct Fields : std::map<std::string, Field> {
  using map::map;

  /// Nothing if it is missing or of another type.
  template <class Type>
  [[nodiscard]] std::optional<Type> get(const std::string& name) const {
    const Type* value = contains(name) ? std::get_if<Type>(&at(name).value) : nullptr;
    return value != nullptr ? std::optional(*value) : std::nullopt;
  }
  /// Those of all its fields.
  [[nodiscard]] Tags tags() const;
};

/// A field belongs to a resource, or to one of its locations. The other number is 0.
struct Owner {
  int64_t resource = 0, location = 0;
};

Fields read_fields(store::Database& database, Owner owner);
/// Replaces those of the same names.
void write_fields(store::Database& database, Owner owner, const Fields& fields);
void erase_fields(store::Database& database, Owner owner, const std::string& version);

/// Tags are compared without regard to case, spaces around them, or a leading "#".
std::string tag_of(std::string_view text);
/// The locations that have every one of the tags, themselves or through their resource. "NAME:TAG" is a tag from
/// the pipeline NAME alone, and a pipeline's name is a tag of all in which it found anything.
std::set<int64_t> locations_tagged(store::Database& database, const Tags& tags);
/// Each that no file has is replaced by the library's tag that differs only in accents or punctuation, if there is one.
Tags as_spelt_in(store::Database& database, const Tags& tags);

}  // namespace saccade::library
