#pragma once

#include "saccade/counting/motion/thumbnail.h"
#include "saccade/counting/sampling/region.h"
#include "saccade/media/video_reader.h"

namespace saccade::sampling {

/// Judges by thumbnails whether anything in the region has changed. It is more sensitive than a ThumbnailSensor, so
/// that what would have the detector run has the video decoded. Away from the lines and zones, it learns to bear small
/// places that change while nothing passes, such as a clock's digits or a branch.
class ThumbnailJudge final : public media::StillnessJudge {
 public:
  /// The region must outlive it.
  ThumbnailJudge(const Region& region, const inference::ClassChoice& classes);

  [[nodiscard]] Seconds keyframe_step() const override { return keyframe_step_; }
  void begin(const Frame& keyframe) override;
  bool is_still(const Frame& picture, bool keyframe) override;
  /// An object has moved, so the last change was no false alarm.
  void note_object() { last_change_.resize(0, 0); }

 private:
  void bear_last_change();

  const Region& region_;
  Seconds keyframe_step_;
  image::FrameScaler scaler_;
  motion::Thumbnail keyframe_;
  Image<float> borne_;        ///< How much more than the others each pixel may change.
  Image<float> last_change_;  ///< Of the pixels that changed too much. Empty if there is none to learn from.
};

}  // namespace saccade::sampling
