#pragma once

#include <functional>
#include <string>

#include "saccade/models/pool.h"

namespace saccade::models {

/// For a model whose weights are bytes. OpenVINO 2026.0 multiplies those wrongly in bf16, which is no faster.
inline RuntimeOptions for_byte_weights(const RuntimeOptions& runtime) { return {runtime.kind, true}; }

/// A model that is given its inputs by Session::run_on, and is not read until first used. Safe for several threads.
class TensorModel {
 public:
  TensorModel(Path file, const RuntimeOptions& runtime, int threads, Workshop workshop);

  /// Lends `work` a session from the pool.
  void use(const std::function<void(Session&)>& work) const;
  /// The same for work that the workshop has dispatched already, and which must not wait for it again.
  void use_here(const std::function<void(Session&)>& work) const;

 private:
  Path file_;
  RuntimeOptions runtime_;
  int threads_;
  Workshop workshop_;
  std::string key_;
};

}  // namespace saccade::models
