#pragma once

#include <memory>
#include <vector>

#include "saccade/counting/motion/sway.h"

namespace saccade::motion {

/// Learns what a fixed camera sees when nothing moves, and how far it sways. Each pixel steps toward the frame's, by
/// ever less, and so settles on the median. That works on the decoder's own planes, at a tenth of a millisecond.
class BackgroundLearner {
 public:
  /// Learns from a recording's first frames before they are read in earnest, so that those have a background too.
  /// False once the scene has changed, when no more should follow.
  bool preview(const Frame& frame, const Thumbnail& picture);

  /// Of the background.
  [[nodiscard]] const Thumbnail& thumbnail() const { return thumbnail_; }

  struct Reading {
    /// None until it is learnt, and while the frame does not fit it, as when the camera moves.
    std::shared_ptr<const Background> background;
    /// How far the scene lies from where it belongs. Once a camera has moved for good, this fades to nothing.
    Point sway;
  };
  Reading read(const Frame& frame, const Thumbnail& picture, bool cut);

 private:
  /// A background, and the memory of its planes.
  struct Store : Background {
    std::array<std::vector<uint8_t>, 3> bytes;
  };

  void restart(const Frame& frame);
  [[nodiscard]] int stride() const;
  [[nodiscard]] bool has_format_of(const Frame& frame) const;
  /// Finds the sway and the gain. False if the picture does not fit the background.
  bool align(const Thumbnail& picture);
  void learn(const Frame& frame);

  std::shared_ptr<Store> store_;
  image::FrameScaler scaler_;
  Thumbnail thumbnail_;
  SwayEstimator sway_;
  int samples_ = 0;
  int64_t revisions_ = 0;  ///< The picture's index, by which its users know that it has changed.
  bool previewed_ = false;
  int misfits_ = 0;  ///< In a row, in the preview.
  Seconds time_{}, learnt_at_{}, fitted_at_{};
  Point leftover_sway_;  ///< From before the last restart.
};

}  // namespace saccade::motion
