#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "saccade/analytics/thumbnail.h"

namespace saccade::adapt {

/// Cheap evidence that a frame is worth a detector's time.
class ChangeSensor {
 public:
  virtual ~ChangeSensor() = default;

  /// Where the current frame differs from the remembered one, within `region` and outside all of `known`.
  [[nodiscard]] virtual std::vector<Box> changes(const Box& region, std::span<const Box> known) const = 0;
  virtual void remember() = 0;
};

class ThumbnailSensor final : public ChangeSensor {
 public:
  /// Makes this the current frame.
  void see(const analytics::Thumbnail& picture);

  [[nodiscard]] std::vector<Box> changes(const Box& region, std::span<const Box> known) const override;
  void remember() override { remembered_ = current_.rgb; }

 private:
  analytics::Thumbnail current_;
  std::vector<float> remembered_;
  std::vector<float> unrest_;  ///< How much each pixel usually differs.
  std::vector<uint8_t> changed_;
};

}  // namespace saccade::adapt
