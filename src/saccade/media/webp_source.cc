// Animated WebP, which FFmpeg cannot decode.

#include <webp/demux.h>

#include "saccade/base/error.h"
#include "saccade/media/picture_source.h"

namespace saccade::media {
namespace {

class WebpSource final : public PictureSource {
 public:
  WebpSource(const Path& file, const std::string& name) : bytes_(read_file(file, kLargestFile)) {
    const WebPData data{reinterpret_cast<const uint8_t*>(bytes_.data()), bytes_.size()};
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(data.bytes, data.size, &features) == VP8_STATUS_OK &&
        int64_t{features.width} * features.height > kMostDecodedPixels) {
      throw Error("{}: {}x{} is over the limit of {} megapixels", name, features.width, features.height,
                  kMostDecodedPixels / 1'000'000);
    }
    decoder_.reset(WebPAnimDecoderNew(&data, nullptr));
    WebPAnimInfo info{};
    if (!decoder_ || WebPAnimDecoderGetInfo(decoder_.get(), &info) == 0 || info.frame_count == 0)
      throw Error("{}: the animation is damaged", name);
    list_frames();
    layout_ = {.codec = "webp",
               .size = {static_cast<int>(info.canvas_width), static_cast<int>(info.canvas_height)},
               .format = AV_PIX_FMT_RGBA,
               .frames = info.frame_count,
               .step = starts_.back() / info.frame_count,
               .duration = starts_.back()};
  }

  int read(AVPacket& packet, std::atomic<int>& complaints) override {
    if (wanted_ + 1 >= starts_.size()) return AVERROR_EOF;
    // Each frame is painted over the one before.
    if (wanted_ < decoded_) WebPAnimDecoderReset(decoder_.get());
    if (wanted_ < decoded_) decoded_ = 0;
    uint8_t* canvas = nullptr;
    for (int end_ms = 0; decoded_ <= wanted_; ++decoded_) {
      if (WebPAnimDecoderGetNext(decoder_.get(), &canvas, &end_ms) != 0) continue;
      ++complaints;
      return AVERROR_INVALIDDATA;
    }
    allocate(packet, starts_[wanted_], starts_[wanted_ + 1] - starts_[wanted_]);
    std::copy_n(canvas, packet.size, packet.data);
    ++wanted_;
    return 0;
  }

  bool seek(int64_t stamp, bool backward) override {
    const Seconds time = std::chrono::microseconds(stamp);
    const std::span frames(starts_.data(), starts_.size() - 1);
    wanted_ = backward ? std::max<ptrdiff_t>(std::ranges::upper_bound(frames, time + 1us) - frames.begin(), 1) - 1
                       : std::ranges::lower_bound(frames, time - 1us) - frames.begin();
    return wanted_ < frames.size();
  }

 private:
  static constexpr size_t kLargestFile = size_t{1} << 30U;

  void list_frames() {
    // As browsers do, so that it lasts as long as the GIF that it was made from.
    constexpr Seconds kLongestIgnored = 10ms, kUsualDuration = 100ms;
    WebPIterator frame{};
    for (int more = WebPDemuxGetFrame(WebPAnimDecoderGetDemuxer(decoder_.get()), 1, &frame); more != 0;
         more = WebPDemuxNextFrame(&frame)) {
      const Seconds duration = frame.duration * 1ms;
      starts_.push_back(starts_.back() + (duration > kLongestIgnored ? duration : kUsualDuration));
    }
    WebPDemuxReleaseIterator(&frame);
  }

  void describe_colours(AVCodecParameters& coding) const override {
    WebPChunkIterator profile{};
    if (WebPDemuxGetChunk(WebPAnimDecoderGetDemuxer(decoder_.get()), "ICCP", 1, &profile) != 0)
      add_side_data(coding, AV_PKT_DATA_ICC_PROFILE, profile.chunk.bytes, profile.chunk.size);
    WebPDemuxReleaseChunkIterator(&profile);
  }

  std::string bytes_;
  std::unique_ptr<WebPAnimDecoder, void (*)(WebPAnimDecoder*)> decoder_{nullptr, WebPAnimDecoderDelete};
  std::vector<Seconds> starts_{0s};  ///< Of each frame, and then the end.
  size_t wanted_ = 0, decoded_ = 0;
};

}  // namespace

bool has_animated_webp_mark(std::string_view start) {
  constexpr size_t kFlagsAt = 20;
  return start.size() > kFlagsAt && start.starts_with("RIFF") && start.substr(8).starts_with("WEBPVP8X") &&
         (static_cast<uint8_t>(start[kFlagsAt]) & ANIMATION_FLAG) != 0;
}

std::unique_ptr<PictureSource> open_webp_source(const Path& file, const std::string& name) {
  return std::make_unique<WebpSource>(file, name);
}

}  // namespace saccade::media
