#pragma once

#include <map>

#include "saccade/inference/chain.h"
#include "saccade/inference/pool.h"

namespace saccade::inference {

/// By name.
using Tensors = std::map<std::string, Tensor>;

/// As the fast runtimes do to their input anyway.
void round_to_bf16(std::span<float> values);

/// Runs a piece on the caller's thread, for any number of callers. It is compiled for each new shape of input, which
/// counts as Loading.
class PieceRunner {
 public:
  PieceRunner(Piece piece, const RuntimeOptions& runtime) : piece_(std::move(piece)), runtime_(runtime) {}

  /// Adds the piece's outputs to `tensors`. Those for later pieces are in bf16 if the run was, as they would be inside
  /// the whole model. Throws if an input is not among them.
  void run(Tensors& tensors);

 private:
  Piece piece_;
  RuntimeOptions runtime_;
  std::unique_ptr<ModelPool> sessions_ = std::make_unique<ModelPool>();
};

}  // namespace saccade::inference
