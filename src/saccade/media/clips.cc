#include "saccade/media/clips.h"

#include "saccade/media/demuxer.h"
#include "saccade/media/sound_track.h"

namespace saccade::media {

namespace {

Size codable(Size size) {
  const Size most = size.width >= size.height ? Size{4096, 2304} : Size{2304, 4096};
  if (size.width > most.width || size.height > most.height) size = fit_within(size, most);
  return {std::max(16, size.width / 2 * 2), std::max(16, size.height / 2 * 2)};
}

}  // namespace

ClipWriter::ClipWriter(const std::string& source, const VideoInfo& video)
    : size_(codable(video.size)),
      rate_(video.header_rate),
      sound_(video.has_sound ? std::make_unique<SoundTrack>(source, video.origin) : nullptr) {}
ClipWriter::~ClipWriter() = default;

std::string ClipWriter::ending() const {
  constexpr std::array kCommonInMp4{AV_CODEC_ID_AAC,  AV_CODEC_ID_MP3,  AV_CODEC_ID_AC3,
                                    AV_CODEC_ID_EAC3, AV_CODEC_ID_OPUS, AV_CODEC_ID_ALAC};
  return !sound_ || std::ranges::count(kCommonInMp4, sound_->coding().codec_id) > 0 ? ".mp4" : ".mkv";
}

void ClipWriter::begin(const Path& path, Seconds start) {
  finish();
  start_ = start;
  while (sound_ && sound_->next_before(start)) {
  }
  writer_.emplace(path, size_, rate_, Footage{sound_.get(), ending() == ".mkv"});
}

void ClipWriter::write(Pixels pixels, Seconds time, Seconds duration) {
  writer_->write(pixels, time - start_, duration);
  while (const PacketPtr packet = sound_ ? sound_->next_before(time + duration) : nullptr) {
    packet->pts = packet->dts = packet->pts - std::chrono::round<Ticks>(start_).count();
    writer_->write_sound(*packet);
  }
}

void ClipWriter::finish() {
  if (writer_) writer_->finish();
  writer_.reset();
}

}  // namespace saccade::media
