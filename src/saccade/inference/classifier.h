#pragma once

#include <string>
#include <vector>

#include "saccade/inference/picture_model.h"

namespace saccade::inference {

inline constexpr const char* kDefaultClassifier = "resnet18";

/// Says what a whole picture shows, with a model whose head is `classifier`. Safe for several threads at once.
class Classifier {
 public:
  Classifier(const Model& model, int threads, InferenceClient inference = {}, const PictureOptions& options = {});

  [[nodiscard]] const std::vector<std::string>& classes() const { return classes_; }
  /// The probability of each of classes().
  [[nodiscard]] std::vector<float> classify(const Frame& frame) const;

 private:
  PictureModel model_;
  std::vector<std::string> classes_;
  Scores scores_;
};

}  // namespace saccade::inference
