#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcitem.h>

#include <ranges>

#include "saccade/base/text.h"
#include "saccade/image/image.h"
#include "saccade/media/dicom_reader.h"
#include "saccade/media/picture_source.h"

namespace saccade::media {
namespace {

constexpr double kUsualDicomRate = 15;
constexpr int kFramesForRange = 8;  // an X-ray tube needs a few to reach its dose

/// Enhanced images keep theirs in sequences.
std::optional<double> decimal_of(DcmItem& item, const DcmTagKey& tag) {
  OFString text;
  item.findAndGetOFString(tag, text, 0, true);
  return to_number(text.c_str());
}

/// When each frame starts, if the file times them one by one.
std::vector<Seconds> stated_starts(DcmItem& item, int64_t frames) {
  OFString text;
  item.findAndGetOFStringArray(DCM_FrameTimeVector, text);
  const std::vector<std::string_view> increments = split(text.c_str(), "\\");
  if (item.tagExistsWithValue(DCM_FrameTime) || frames < 2 || std::ssize(increments) != frames) return {};
  std::vector<Seconds> starts{0s};
  for (const std::string_view increment : std::span(increments).subspan(1)) {
    const std::optional<double> milliseconds = to_number(increment);
    if (!(milliseconds > 0 && milliseconds < 1e9)) return {};
    starts.push_back(starts.back() + *milliseconds * 1ms);
  }
  return starts;
}

class DicomSource final : public PictureSource {
 public:
  DicomSource(Path file, std::string name, std::optional<double> rate)
      : file_(std::move(file)), name_(std::move(name)) {
    reopen();
    const DicomInfo info = reader_->info();
    starts_ = stated_starts(reader_->attributes(), info.frames);
    layout_ = {.codec = "dicom",
               .size = info.size,
               .format = reader_->in_colour() ? AV_PIX_FMT_RGB24 : AV_PIX_FMT_GRAY8,
               .frames = info.frames,
               .step = starts_.empty() ? info.frame_time.value_or(1s / rate.value_or(kUsualDicomRate))
                                       : starts_.back() / (info.frames - 1),
               .timed = info.frame_time.has_value()};
    layout_.duration = start_of(info.frames);
    if (!reader_->in_colour()) choose_shades();
  }

  int read(AVPacket& packet, std::atomic<int>& complaints) override {
    while (true) {
      const std::optional<Frame> frame = reader_->next();
      const int64_t index = frame ? frame->index : layout_.frames;
      if (index > next_ || (!frame && !reader_->warnings().empty())) ++complaints;
      next_ = std::min(index + 1, layout_.frames);
      if (!frame) return AVERROR_EOF;
      if (index < wanted_) continue;
      allocate(packet, start_of(index), start_of(index + 1) - start_of(index));
      show(*frame, packet.data);
      return 0;
    }
  }

  // Compressed frames can be found only in order.
  bool seek(int64_t stamp, bool backward) override {
    const Seconds time = std::chrono::microseconds(stamp), slack = 1us;
    const auto is_passed = [&](int64_t index) {
      return backward ? start_of(index + 1) <= time + slack : start_of(index) < time - slack;
    };
    const auto indices = std::views::iota(int64_t{0}, layout_.frames - (backward ? 1 : 0));
    wanted_ = std::ranges::partition_point(indices, is_passed) - indices.begin();
    if (wanted_ < next_) reopen();
    return wanted_ < layout_.frames;
  }

 private:
  void reopen() {
    reader_.emplace(file_, name_);
    next_ = 0;
  }

  [[nodiscard]] Seconds start_of(int64_t index) const {
    if (starts_.empty()) return index * layout_.step;
    return index < std::ssize(starts_) ? starts_[index] : starts_.back() + layout_.step;
  }

  /// The values that are shown black and white, as the reader gives them: by the file's window (PS3.3, C.11.2.1.2).
  std::optional<std::pair<double, double>> stated_window() {
    DcmItem& item = reader_->attributes();
    const auto centre = decimal_of(item, DCM_WindowCenter), width = decimal_of(item, DCM_WindowWidth);
    const double slope = decimal_of(item, DCM_RescaleSlope).value_or(1);
    if (!centre || !(width > 1) || slope == 0) return std::nullopt;
    const double zero = decimal_of(item, DCM_PixelRepresentation) > 0 ? 1 << (reader_->info().bits - 1) : 0;
    const double intercept = decimal_of(item, DCM_RescaleIntercept).value_or(0);
    return std::pair((*centre - *width / 2 - intercept) / slope + zero,
                     (*centre + *width / 2 - 1 - intercept) / slope + zero);
  }

  /// Few pictures of more than 8 bits use their whole range.
  std::pair<double, double> used_range() {
    const int bits = reader_->info().bits;
    double least = 1 << bits, most = 0;
    for (int count = 0; bits > 8 && count < kFramesForRange; ++count) {
      const std::optional<Frame> frame = reader_->next();
      if (!frame) break;
      const auto [low, high] = std::ranges::minmax(std::span(wide_row(frame->planes[0], 0), frame->size.area()));
      least = std::min<double>(least, low);
      most = std::max<double>(most, high);
    }
    if (bits > 8) reopen();
    return least < most ? std::pair(least, most) : std::pair(0.0, (1 << bits) - 1.0);
  }

  void choose_shades() {
    const std::optional<std::pair<double, double>> stated = stated_window();
    const auto [black, white] = stated ? *stated : used_range();
    shades_.resize(size_t{1} << 16U);
    for (size_t value = 0; value < shades_.size(); ++value) {
      const double share = std::fmin(std::fmax((static_cast<double>(value) - black) / (white - black), 0), 1);
      shades_[value] = static_cast<uint8_t>(std::lround(255 * (reader_->info().inverted ? 1 - share : share)));
    }
  }

  void show(const Frame& frame, uint8_t* pixels) const {
    for (size_t i = 0; i < frame.size.area(); ++i) {
      if (!shades_.empty()) {
        *pixels++ = shades_[wide_row(frame.planes[0], 0)[i]];
      } else {
        for (const Plane& plane : frame.planes) *pixels++ = plane.data[i];
      }
    }
  }

  Path file_;
  std::string name_;
  std::optional<DicomReader> reader_;
  std::vector<Seconds> starts_;
  std::vector<uint8_t> shades_;  ///< By value. Empty for colour.
  int64_t next_ = 0, wanted_ = 0;
};

}  // namespace

std::unique_ptr<PictureSource> open_dicom_source(const Path& file, const std::string& name,
                                                 std::optional<double> rate) {
  return std::make_unique<DicomSource>(file, name, rate);
}

}  // namespace saccade::media
