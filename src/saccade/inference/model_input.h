#pragma once

#include "saccade/image/frame_scaler.h"
#include "saccade/inference/detector.h"

namespace saccade::inference {

inline constexpr int kLongestInputSide = 4096;

/// Throws if a side is over the limit.
void check_input_size(Size input, const Path& model_file);

/// A model's input, which is used again from frame to frame so that it is allocated and padded only once.
class InputBuffer {
 public:
  /// Scales `region` of the frame into it. No request with its tensor may be under way.
  void fill(const Frame& frame, const Box& region, const InputLayout& layout, const InputContract& contract);

  [[nodiscard]] std::shared_ptr<const Tensor> tensor() const { return tensor_; }
  /// Where in it the picture lies.
  [[nodiscard]] const image::RgbTarget& picture() const { return picture_; }

 private:
  image::FrameScaler scaler_;
  std::shared_ptr<Tensor> tensor_;
  image::RgbTarget picture_;
};

/// The whole frame, as a model of this input size wants it.
Tensor input_of(const Frame& frame, Size size, const InputContract& contract);

}  // namespace saccade::inference
