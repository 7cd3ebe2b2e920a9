#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "saccade/base/files.h"
#include "saccade/base/geometry.h"

namespace onnx {
class ModelProto;
}

namespace saccade::inference {

/// An ONNX model that takes one picture: floats of shape [1, 3, height, width]. One that takes pixels,
/// [1, height, width, 3] in any type, is given a first step that makes them from such planes.
class Network {
 public:
  /// Throws if the file is no such model.
  explicit Network(const Path& file);
  ~Network();

  /// The input size that the file declares, unless it leaves that open.
  [[nodiscard]] std::optional<Size> declared_size() const;

  struct Output {
    std::string name;
    std::string operation;  ///< The last that changes its values, such as "Softmax".
  };
  /// Those that a Session gives, in its order.
  [[nodiscard]] std::vector<Output> float_outputs() const;
  /// What its exporter noted under this key, if anything.
  [[nodiscard]] std::string metadata(std::string_view key) const;

  /// Applies the rewrites of yolox_tuning.h. True if the output now scores only `labels`.
  bool tune_yolox(int class_count, std::span<const int> labels);

  struct Sized {
    std::string onnx;
    double gflops = 0;  ///< Per run: two for each multiply-add of its convolutions and matrix products.
  };
  /// The model with every shape fixed, which runtimes run faster.
  [[nodiscard]] Sized at_size(Size input) const;

 private:
  std::unique_ptr<onnx::ModelProto> model_;
};

}  // namespace saccade::inference
