#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "saccade/base/stop.h"
#include "saccade/inference/catalogue.h"
#include "saccade/inference/service.h"

namespace saccade::inference {

inline constexpr const char* kDefaultEntityFinder = "bert-ner";

struct Entity {
  std::string text;  ///< Whole words, as the line spells them.
  std::string kind;  ///< "person", "place", "organisation" or "other".
  size_t line = 0;
  float score = 0;
};

/// Finds names in text, with a model whose head is `entities`. The model is loaded when there is first something to
/// read. Safe for several threads at once; each then runs a copy of it.
class EntityFinder {
 public:
  EntityFinder(const Model& model, int threads, InferenceClient inference = {}, const RuntimeOptions& runtime = {});

  /// In the order of the text. Each line is read by itself. A stop gives what was found so far.
  std::vector<Entity> find(std::span<const std::string> lines, const StopFlag* stop = nullptr) const;

 private:
  class Reader;
  std::shared_ptr<Reader> reader_;
};

}  // namespace saccade::inference
