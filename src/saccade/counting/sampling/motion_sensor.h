#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "saccade/counting/motion/background.h"
#include "saccade/counting/motion/blobs.h"
#include "saccade/shots/live_cut_detector.h"

namespace saccade::sampling {

/// What is learnt from a frame without a model.
struct SensorReading {
  motion::Thumbnail thumbnail;
  bool cut = false;              ///< It is of another shot than the frame before.
  std::vector<Detection> blobs;  ///< Whatever differs from the background.
  std::shared_ptr<const Background> background;
  Point sway;
  motion::Thumbnail steady;  ///< Without that.
};

/// Cheap evidence that a frame is worth a detector's time. Training has one that works from recorded detections.
class MotionSensor {
 public:
  virtual ~MotionSensor() = default;

  /// As motion::BackgroundLearner::preview.
  virtual bool preview(const Frame& /*frame*/) { return false; }
  /// Frames come in order, and may be read some way ahead of the current one.
  virtual SensorReading read(const Frame& frame) = 0;
  virtual void make_current(const SensorReading& /*reading*/) {}
  /// Where the current frame differs from the reference, within `region` and outside all of `known`.
  [[nodiscard]] virtual std::vector<Box> changes(const Box& region, std::span<const Box> known) const = 0;
  /// Makes the current frame the reference.
  virtual void set_reference() = 0;
};

/// Works on a thumbnail of each frame.
class ThumbnailSensor final : public MotionSensor {
 public:
  /// What nobody will ask for need not be worked out.
  struct Options {
    bool changes = true;
    bool blobs = true;
    bool background = true;  ///< And with it, sway.
  };
  explicit ThumbnailSensor(const Options& options) : options_(options) {}

  bool preview(const Frame& frame) override;
  SensorReading read(const Frame& frame) override;
  void make_current(const SensorReading& reading) override;
  [[nodiscard]] std::vector<Box> changes(const Box& region, std::span<const Box> known) const override;
  void set_reference() override { reference_ = current_.rgb; }

 private:
  Options options_;
  image::FrameScaler scaler_;
  shots::LiveCutDetector cuts_;
  motion::BackgroundLearner background_;
  motion::BlobFinder blobs_;
  motion::Thumbnail current_;
  Image<float> reference_;
  Image<float> noise_;  ///< How much each pixel usually differs.
  Image<uint8_t> changed_;
};

}  // namespace saccade::sampling
