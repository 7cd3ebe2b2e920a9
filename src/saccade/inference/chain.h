#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "saccade/inference/tensor.h"

namespace onnx {
class ModelProto;
}

namespace saccade::inference {

/// A set of a model's outputs: bit i stands for the i-th.
using Outputs = uint64_t;
inline constexpr Outputs kAllOutputs = ~Outputs{0};

/// A model as a chain of units. Cut i lies before unit i, and only float tensors cross it.
struct Outline {
  struct Unit {
    std::string name;  ///< Its main operator.
    Outputs serves = 0;
  };
  /// A tensor that passes from one unit to others, or from the caller.
  struct Edge {
    std::string name;
    size_t from_cut = 0;  ///< The first at which it exists.
    std::vector<size_t> users;
  };
  struct Output {
    std::string name;
    size_t from_cut = 0;
  };
  std::vector<Unit> units;
  std::vector<Edge> edges;
  std::vector<Output> outputs;

  [[nodiscard]] bool crosses(const Edge& edge, size_t cut, Outputs wanted) const;
  /// The names of the edges that do.
  [[nodiscard]] std::vector<std::string> crossing(size_t cut, Outputs wanted) const;
  /// The cut by which all of them have been made.
  [[nodiscard]] size_t end_of(Outputs wanted) const;
};

/// Some units, as a model of their own. It leaves its inputs' shapes open.
struct Piece {
  std::string onnx;
  std::vector<std::string> inputs, outputs;
  size_t results = 0;  ///< The first outputs are the whole model's.
};

/// Cuts any ONNX graph. A unit is a convolution, product or pooling with the light operators after it, so that
/// runtimes can still fuse them. An early output's own units come as early as they can.
class Chain {
 public:
  /// Throws if the bytes are no model, or it has over 64 outputs.
  explicit Chain(std::string_view onnx);
  ~Chain();

  [[nodiscard]] const Outline& outline() const { return outline_; }
  /// The units between two cuts that serve `wanted`. It gives what later units need, and the wanted outputs that it
  /// makes. Without such units, it is empty.
  [[nodiscard]] Piece piece(size_t first, size_t last, Outputs wanted) const;

 private:
  std::unique_ptr<onnx::ModelProto> model_;
  std::vector<size_t> unit_of_;  ///< For each node. Those that work on constants alone have none.
  Outline outline_;
};

/// The piece's model for inputs of these shapes.
std::string with_shapes(const Piece& piece, const std::vector<Shape>& shapes);

}  // namespace saccade::inference
