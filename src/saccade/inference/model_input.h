#pragma once

#include "saccade/image/frame_scaler.h"
#include "saccade/image/image.h"
#include "saccade/inference/detector.h"

namespace saccade::inference {

inline constexpr int kLongestInputSide = 4096;

/// The fourth plane is this base plus the gain times the largest difference of a colour from the background's, up to
/// 255; and 0 without a background. tools/detector/samples.py makes the same for training.
inline constexpr float kDifferenceBase = 64, kDifferenceGain = 3;

inline constexpr float kPaddingGrey = 114;  ///< Of 255.

/// Throws if a side is over the limit.
void check_input_size(Size input, const Path& model_file);

/// A model's input, which is used again from frame to frame so that it is allocated and padded only once.
class InputBuffer {
 public:
  /// Scales `region` of the frame into it. No request with its tensor may be under way.
  void fill(const Frame& frame, const Box& region, const InputLayout& layout, const InputContract& contract);

  [[nodiscard]] std::shared_ptr<const Tensor> tensor() const { return tensor_; }
  /// The fourth plane, padding included.
  [[nodiscard]] ImageView<float> difference() const;
  /// Where in it the picture lies.
  [[nodiscard]] const image::RgbTarget& picture() const { return picture_; }

 private:
  void fill_difference(const Background* background, Box region, const InputLayout& layout,
                       const InputContract& contract);

  image::FrameScaler scaler_, background_scaler_;
  std::vector<float> background_;  ///< Its three planes, laid out as the tensor's.
  std::tuple<const void*, int64_t, Box, Size, Size> background_source_;  ///< What they were scaled from, and to.
  std::shared_ptr<Tensor> tensor_;
  image::RgbTarget picture_;
};

/// The whole frame, as a model of this input size wants it.
Tensor input_of(const Frame& frame, Size size, const InputContract& contract);

}  // namespace saccade::inference
