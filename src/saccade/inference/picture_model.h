#pragma once

#include <functional>
#include <optional>
#include <span>

#include "saccade/inference/detector.h"

namespace saccade::inference {

struct PictureOptions {
  RuntimeOptions runtime;
  std::optional<int> side;  ///< Of the square input. A UsageError if the model allows only another size.
};

/// Runs a model on whole frames, prepared as its manifest says. Safe for several threads at once.
class PictureModel {
 public:
  /// Throws unless the model has this `head`.
  PictureModel(const Model& model, Head head, int threads, InferenceClient inference,
               const PictureOptions& options = {});

  /// Its size is set if the file or the manifest allows only one.
  [[nodiscard]] const InputContract& contract() const { return contract_; }
  [[nodiscard]] const Network& network() const { return *network_; }
  /// The one size that it allows, or else a square: that asked for, or 224x224.
  [[nodiscard]] Size square_size() const;

  /// The outputs are valid only within `read`. Errors, `read`'s too, are given the file's name.
  void run(const Frame& frame, Size tensor,
           const std::function<void(std::span<const TensorView> outputs, const InputLayout& layout)>& read) const;

 private:
  Path file_;
  InputContract contract_;
  PictureOptions options_;
  int threads_;
  InferenceClient inference_;
  const Network* network_ = nullptr;  ///< The pool's.
};

}  // namespace saccade::inference
