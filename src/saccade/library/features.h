#pragma once

#include "saccade/base/mention.h"
#include "saccade/library/locations.h"

// What pipelines have made of each file. Copies may differ in their captions or sound, so they share none of it.
namespace saccade::library {

inline constexpr std::string_view kFeaturePrefix = "feature.";

struct Feature {
  std::string name, signature;
  std::optional<Field> field;  ///< None if it is not for the file's class, or failed.
  std::string failure;
  Mentions mentions;  ///< To be found by their words.
};

/// Replaces the one of that name. Does nothing if the location has gone or changed. Must be in a transaction.
void write_feature(store::Database& database, const Location& location, const Feature& feature);

/// As fields, named with kFeaturePrefix. Text and vectors are left out unless `bulky` is asked for.
Fields read_features(store::Database& database, int64_t location, bool bulky = false);

struct SetAside {
  Path path;
  std::string feature, reason;
};
std::vector<SetAside> files_set_aside(store::Database& database, const std::string& feature);

/// The files that are not known to have vanished, and lack this version of the feature.
int64_t count_lacking(store::Database& database, const std::string& name, const std::string& signature);

/// Each location's dot product with `vector`, for those that have such a feature.
std::map<int64_t, double> likeness_to(store::Database& database, const std::string& name, const std::string& signature,
                                      std::span<const float> vector);

}  // namespace saccade::library
