#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "saccade/base/frame.h"
#include "saccade/image/rows.h"

namespace saccade::image {

/// Three float planes to fill, such as part of a model's input tensor.
struct RgbTarget {
  Size size;
  OutputRows planes{};  ///< Top left of R, G and B.
  size_t stride = 0;    ///< In floats.
  /// Each channel is written as (0 to 1) x gain + bias.
  std::array<float, 3> gain{1, 1, 1};
  std::array<float, 3> bias{};
};

/// Crops, scales, turns upright and converts a frame to sRGB in one pass over the decoder's planes.
/// Keeps its plans from call to call, so use one for each purpose and thread.
class FrameScaler {
 public:
  explicit FrameScaler(RowKernels kernels = vector_kernels()) : kernels_(kernels) {}

  /// Stretches `region` of the displayed frame over the target.
  void scale(const Frame& frame, const Box& region, const RgbTarget& target);

  /// The whole frame, or a region, as 0xAARRGGBB pixels, in rows without padding. Only this applies a colour profile.
  void render(const Frame& frame, Size size, std::span<uint32_t> pixels, const std::optional<Box>& region = {});

 private:
  struct PlanePlan {
    Stretch across, down;
    ShufflePlan shuffles;
    std::vector<Taps> row_taps;
    int first_column = 0, end_column = 0;
    std::vector<float> blended, row;
  };
  /// Takes row `y` of the result, and how to turn it into RGB.
  using RowSink = std::function<void(int y, OutputRows rows, const ColourMix& mix)>;

  void scale_displayed(const Frame& frame, const Box& region, Size size, const RowSink& sink);
  void scale_stored(const Frame& frame, const Box& share, Size size, const RowSink& sink);
  void prepare(PlanePlan& plan, const Stretch& across, const Stretch& down) const;

  RowKernels kernels_;
  std::array<PlanePlan, 3> plans_;
  std::vector<float> sideways_;
};

/// The frame with only a few rows for each row of the thumbnail. Fetching pixels is most of the cost of scaling.
Frame thinned(Frame frame, Size thumbnail);

}  // namespace saccade::image
