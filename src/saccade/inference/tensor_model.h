#pragma once

#include <functional>
#include <string>

#include "saccade/inference/service.h"

namespace saccade::inference {

/// For a model whose weights are bytes. OpenVINO 2026.0 multiplies those wrongly in bf16, which is no faster.
inline RuntimeOptions for_byte_weights(const RuntimeOptions& runtime) { return {runtime.kind, true}; }

/// A model that is given its inputs by Session::run, and is not read until first used. Safe for several threads.
class TensorModel {
 public:
  TensorModel(Path file, const RuntimeOptions& runtime, int threads, InferenceClient inference);

  /// Lends `work` a session from the pool, on the caller's thread: such a model's runs each depend on the last.
  void use(const std::function<void(Session&)>& work) const;

 private:
  Path file_;
  RuntimeOptions runtime_;
  int threads_;
  InferenceClient inference_;
  std::string key_;
};

}  // namespace saccade::inference
