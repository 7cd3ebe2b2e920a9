#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "saccade/output/json.h"

// What tenants can ask of a camera's tracks, and the answers. One analysis of a camera serves all such requests.
namespace saccade::fleet {

inline constexpr std::string_view kBoxesTask = "boxes", kCountsTask = "counts", kPosesTask = "poses";
inline constexpr std::array kAnalysisTasks{kBoxesTask, kCountsTask, kPosesTask};

/// As typed for `saccade count`.
struct AnalysisTerms {
  std::vector<std::string> lines, classes;

  /// Throws UsageError unless they suit the task.
  void check(std::string_view task) const;
  bool operator==(const AnalysisTerms&) const = default;
};

/// By line and class: forward, then backward.
using LineTotals = std::map<std::string, std::map<std::string, std::array<int64_t, 2>>>;

/// Places run from 0 to 1.
struct SeenObject {
  int64_t track = 0;
  std::string name;
  double score = 0;
  std::array<double, 4> box{};                   ///< Left, top, right, bottom.
  std::vector<std::array<double, 3>> keypoints;  ///< X, y and score.
};

/// An answer to `counts` has totals, and the others have objects.
struct AnalysisAnswer {
  LineTotals totals;
  std::vector<SeenObject> objects;
};

/// As the API and MQTT give it.
output::Json json_of(const AnalysisAnswer& answer);

}  // namespace saccade::fleet
