#pragma once

#include "saccade/library/operators/kind.h"

namespace saccade::operators {

/// A detector that several threads may use, and that is fetched when first needed.
class SharedDetector {
 public:
  /// Throws if the model is no detector, or lacks one of the classes. No classes means all.
  SharedDetector(const std::string& model, std::vector<std::string> classes, const inference::RuntimeOptions& runtime,
                 const Context& context, const InferenceClient& client);

  struct DetectedObject {
    std::string label;
    double score = 0;
    double area = 0;  ///< As a share of the frame's.
  };
  [[nodiscard]] std::vector<DetectedObject> find(const Frame& frame, int lines, double least_score) const;

 private:
  Lazy<inference::Model> model_;
  inference::DetectorOptions options_;
};

}  // namespace saccade::operators
