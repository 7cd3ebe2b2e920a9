#include "saccade/enhance/sequence.h"

#include "saccade/base/error.h"
#include "saccade/image/image.h"
#include "saccade/media/dicom_series.h"

namespace saccade::enhance {

Sequence::Sequence(const std::string& location, const media::ReaderOptions& options) : stop_(options.stop) {
  std::error_code is_a_url;
  const bool folder = std::filesystem::is_directory(location, is_a_url);
  if (!folder && !media::is_dicom(location)) {
    video_ = std::make_unique<media::VideoReader>(location, options);
    info_ = video_->info();
    return;
  }
  const media::DicomSeries series = folder ? media::DicomSeries::in(location) : media::DicomSeries{{location}};
  dicom_ = std::make_unique<media::DicomReader>(series.files.front());
  media::DicomInfo image = dicom_->info();
  if (series.files.size() > 1) {
    series_ = series.files;
    image.frames = std::ssize(series_);
    if (!image.frame_time) image.frame_time = series.frame_time;
  }
  constexpr double kUsualRate = 15;
  const double rate = image.frame_time ? 1s / *image.frame_time : options.rate.value_or(kUsualRate);
  info_ = {.name = location,
           .codec = "DICOM",
           .size = image.size,
           .header_rate = rate,
           .header_duration = image.frames * 1s / rate};
}

std::optional<Frame> Sequence::next() {
  if (stop_ != nullptr && stop_->requested()) return std::nullopt;
  std::optional<Frame> frame = !series_.empty() ? next_of_series() : dicom_ ? dicom_->next() : video_->next();
  if (!frame) return std::nullopt;
  if (!dicom_) return greyed(*frame);
  frame->duration = 1s / info_.header_rate;
  frame->time = frame->index * frame->duration;
  return frame;
}

std::optional<Frame> Sequence::next_of_series() {
  while (next_file_ < series_.size()) try {
      const Path& file = series_[next_file_++];
      std::optional<Frame> frame = media::DicomReader(file).next();
      if (!frame || frame->size != info_.size) throw Error("{}: is not of the first frame's size", file.string());
      frame->index = static_cast<int64_t>(next_file_) - 1;
      return frame;
    } catch (const Error& error) {
      series_warnings_.emplace_back(error.what());
    }
  return std::nullopt;
}

std::vector<std::string> Sequence::warnings() const {
  if (!series_.empty()) return series_warnings_;
  return dicom_ ? dicom_->warnings() : video_->tally().warnings;
}

Frame Sequence::greyed(const Frame& frame) {
  const Plane& plane = frame.planes[0];
  const bool as_displayed = plane.size == frame.size && frame.orientation == Orientation();
  if (as_displayed && frame.colour.bit_depth > 8) return frame;
  Image<uint16_t> picture(frame.size.height, frame.size.width);
  if (as_displayed) {
    picture = plane_view<uint8_t>(plane).cast<uint16_t>();
  } else {
    std::vector<float> green(frame.size.area()), unused(2 * frame.size.area());
    scaler_.scale(frame, Box::of(frame.size),
                  {frame.size,
                   {unused.data(), green.data(), &unused[green.size()]},
                   static_cast<size_t>(frame.size.width),
                   {1, 65535, 1}});
    std::ranges::transform(green, picture.data(), [](float value) { return std::lrint(value); });
  }
  Frame grey = frame_of(std::move(picture));
  grey.time = frame.time;
  grey.duration = frame.duration;
  grey.index = frame.index;
  return grey;
}

}  // namespace saccade::enhance
