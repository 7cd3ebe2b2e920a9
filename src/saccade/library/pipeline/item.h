#pragma once

#include "saccade/library/locations.h"
#include "saccade/library/pipeline/plan.h"

namespace saccade::pipeline {

/// What one step has made of one file.
struct Outcome {
  std::shared_ptr<const operators::Value> value;  ///< Frames are let go once they have been used.
  std::optional<Seconds> took;                    ///< Without the loading of models.
  std::string failure;
};

/// Where a feature of one file stands.
struct FeatureResult {
  enum State { kPending, kMade, kSkipped, kFailed };
  State state = kPending;
  std::shared_ptr<const operators::Value> value;
  std::string failure;
};

/// One file's content on its way through a plan.
struct Item {
  /// A file that is in no library has only its path.
  std::vector<library::Location> copies;
  std::vector<bool> wanted;                       ///< For each feature.
  std::vector<Outcome> outcomes;                  ///< For each step.
  std::shared_ptr<const std::string> thumbnails;  ///< Of a video in a library.

  /// With every feature wanted, and nothing done.
  static Item of(const Plan& plan, std::vector<library::Location> copies);

  [[nodiscard]] FeatureResult feature_result(const Plan& plan, size_t feature) const;
  /// The steps that have yet to run for the wanted features, but for those features that need one of `unavailable`.
  /// While the class is unknown, the steps after it count only if `hopefully`.
  [[nodiscard]] std::set<size_t> needs(const Plan& plan, const std::set<size_t>& unavailable, bool hopefully) const;
  /// Of the feature's steps, whenever they ran.
  [[nodiscard]] Seconds cost(const Plan& plan, size_t feature) const;

 private:
  /// The step and those before it, as far back as values are missing.
  [[nodiscard]] std::set<size_t> missing(const Plan& plan, size_t step) const;
};

}  // namespace saccade::pipeline
