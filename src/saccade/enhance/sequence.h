#pragma once

#include "saccade/image/frame_scaler.h"
#include "saccade/media/dicom_reader.h"
#include "saccade/media/video_reader.h"

namespace saccade::enhance {

/// X-ray frames from a DICOM file, a folder with one for each frame, or any video. Each is upright, and has its grey in
/// a first plane of 16-bit samples.
class Sequence {
 public:
  Sequence(const std::string& location, const media::ReaderOptions& options);

  [[nodiscard]] const media::VideoInfo& info() const { return info_; }
  /// Null for a video.
  [[nodiscard]] const media::DicomReader* dicom() const { return dicom_.get(); }
  std::optional<Frame> next();
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  Frame greyed(const Frame& frame);
  std::optional<Frame> next_of_series();

  const StopFlag* stop_;

  std::unique_ptr<media::DicomReader> dicom_;
  std::vector<Path> series_;  ///< Its files, if there are several. `dicom_` is then of the first.
  size_t next_file_ = 0;
  std::vector<std::string> series_warnings_;
  std::unique_ptr<media::VideoReader> video_;
  media::VideoInfo info_;
  image::FrameScaler scaler_;
};

}  // namespace saccade::enhance
