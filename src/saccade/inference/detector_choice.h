#pragma once

#include "saccade/base/context.h"
#include "saccade/inference/detector.h"

namespace saccade::inference {

/// The models that together find what a user has asked for. None needs to be installed yet.
struct DetectorChoice {
  Model detector;
  std::optional<Model> for_other_classes;  ///< Those that `detector` does not know.
  std::optional<Model> pose_model;

  /// A `named` detector is used alone. Otherwise the built-in one takes the people and vehicles among `classes`, and
  /// the general one the rest, and the people whose poses are read. Throws UsageError for a class that none knows.
  static DetectorChoice of(const std::optional<Model>& named, const std::vector<std::string>& classes,
                           const std::optional<Model>& pose_model = std::nullopt);
  /// The model of that name or path, or nothing for no name.
  static std::optional<Model> named(const std::string& name_or_path);

  [[nodiscard]] std::vector<Model> models() const;
  /// Downloads those that are missing.
  [[nodiscard]] std::unique_ptr<Detector> load(DetectorOptions options, const Context& context) const;
};

}  // namespace saccade::inference
