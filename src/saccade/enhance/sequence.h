#pragma once

#include "saccade/image/frame_scaler.h"
#include "saccade/media/dicom_reader.h"
#include "saccade/media/video_reader.h"

namespace saccade::enhance {

/// X-ray frames from a DICOM file or any video. Each is upright, and has its grey in a first plane of 16-bit samples.
class Sequence {
 public:
  Sequence(const std::string& location, const media::ReaderOptions& options);

  [[nodiscard]] const media::VideoInfo& info() const { return info_; }
  /// Null for a video.
  [[nodiscard]] const media::DicomReader* dicom() const { return dicom_.get(); }
  std::optional<Frame> next();
  [[nodiscard]] std::vector<std::string> warnings() const {
    return dicom_ ? dicom_->warnings() : video_->tally().warnings;
  }

 private:
  Frame greyed(const Frame& frame);

  const StopFlag* stop_;

  std::unique_ptr<media::DicomReader> dicom_;
  std::unique_ptr<media::VideoReader> video_;
  media::VideoInfo info_;
  image::FrameScaler scaler_;
};

}  // namespace saccade::enhance
