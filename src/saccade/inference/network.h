#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "saccade/inference/catalogue.h"
#include "saccade/inference/tensor.h"

namespace onnx {
class ModelProto;
}

namespace saccade::inference {

/// An ONNX model that takes one picture: floats of shape [1, planes, height, width]. One that takes pixels,
/// [1, height, width, 3] in any type, is given a first step that makes them from such planes.
class Network {
 public:
  /// Throws if the file is no such model.
  explicit Network(const Model& model);
  ~Network();

  [[nodiscard]] int planes() const { return planes_; }
  /// The input size that the file declares, unless it leaves that open.
  [[nodiscard]] std::optional<Size> declared_size() const;

  struct Output {
    std::string name;
    std::string operation;  ///< The last that changes its values, such as "Softmax".
    Shape shape;            ///< As declared, with 0 for what is open.
  };
  /// Those that a Session gives, in its order.
  [[nodiscard]] std::vector<Output> float_outputs() const;
  /// What its exporter noted under this key, if anything.
  [[nodiscard]] std::string metadata(std::string_view key) const;

  /// What merge_post_processing() gave.
  [[nodiscard]] std::optional<int64_t> post_processed_classes() const { return post_processed_classes_; }

  /// Applies the rewrites of yolox_tuning.h. True if the output now scores only `labels`.
  bool tune_yolox(int class_count, std::span<const int> labels);

  struct Sized {
    std::string onnx;
    double gflops = 0;  ///< Per run: two for each multiply-add of its convolutions and matrix products.
  };
  /// The model with every shape fixed, which runtimes run faster.
  [[nodiscard]] Sized at_size(Size input) const;
  /// It must be convolutional throughout.
  [[nodiscard]] double gflops_per_pixel() const;
  /// As it is, for pictures of any size. Its `gflops` are for each pixel.
  [[nodiscard]] Sized at_any_size() const;

 private:
  std::unique_ptr<onnx::ModelProto> model_;
  int planes_;
  std::optional<int64_t> post_processed_classes_;
};

}  // namespace saccade::inference
