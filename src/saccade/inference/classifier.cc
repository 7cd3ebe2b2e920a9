#include "saccade/inference/classifier.h"

#include <algorithm>
#include <cmath>

#include "saccade/base/error.h"
#include "saccade/inference/heads.h"
#include "saccade/inference/softmax.h"

namespace saccade::inference {
namespace {

std::span<const float> read_class_scores(std::span<const TensorView> outputs, size_t class_count) {
  std::optional<size_t> other_count;
  for (const auto& [shape, values] : outputs) {
    const int64_t count = std::ssize(values);
    if (shape != Shape{1, count} && shape != Shape{1, count, 1, 1}) continue;
    if (values.size() == class_count) return values;
    other_count = other_count.value_or(values.size());
  }
  if (other_count) throw Error("it scores {} classes, but its manifest names {}", *other_count, class_count);
  throw Error("a classifier head gives [1, N] or [1, N, 1, 1], but no output of this model has that shape");
}

std::vector<float> class_probabilities(std::span<const float> given, Scores scores) {
  if (!std::ranges::all_of(given, [](float value) { return std::isfinite(value); })) {
    throw Error("its output is not finite");
  }
  if (scores == Scores::kSoftmax) return softmax(given);
  std::vector<float> probabilities;
  for (const float value : given) {
    if (scores == Scores::kProbabilities && !is_probability(value)) {
      throw Error("it gave {:.3}, which is no probability; try 'scores: softmax' in its manifest", value);
    }
    probabilities.push_back(scores == Scores::kSigmoid ? 1 / (1 + std::exp(-value)) : std::clamp(value, 0.0F, 1.0F));
  }
  return probabilities;
}

/// A second softmax or sigmoid would flatten the scores, and a softmax of one class is always 1.
Scores fitting_scores(const Network& network, const Manifest& manifest) {
  const std::vector<Network::Output> outputs = network.float_outputs();
  const auto is_finished = [](const Network::Output& output) {
    return output.operation == "Softmax" || output.operation == "Sigmoid";
  };
  if (!outputs.empty() && std::ranges::all_of(outputs, is_finished)) return Scores::kProbabilities;
  return manifest.scores == Scores::kSoftmax && manifest.classes.size() == 1 ? Scores::kSigmoid : manifest.scores;
}

}  // namespace

Classifier::Classifier(const Model& model, int threads, InferenceClient inference, const PictureOptions& options)
    : model_(model, Head::kClassifier, threads, std::move(inference), options),
      classes_(model.manifest.classes),
      scores_(fitting_scores(model_.network(), model.manifest)) {}

std::vector<float> Classifier::classify(const Frame& frame) const {
  std::vector<float> probabilities;
  model_.run(frame, model_.square_size(), [&](std::span<const TensorView> outputs, const InputLayout&) {
    probabilities = class_probabilities(read_class_scores(outputs, classes_.size()), scores_);
  });
  return probabilities;
}

}  // namespace saccade::inference
