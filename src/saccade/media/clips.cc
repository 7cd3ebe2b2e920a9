#include "saccade/media/clips.h"

extern "C" {
#include <libavutil/intreadwrite.h>
#include <libavutil/timecode.h>
}

#include "saccade/base/text.h"
#include "saccade/media/clip_pictures.h"
#include "saccade/media/copied_pictures.h"
#include "saccade/media/copied_tracks.h"
#include "saccade/media/demuxer.h"
#include "saccade/media/video_file.h"

namespace saccade::media {
namespace {

/// The most sound that a decoder needs before the first sample that is heard.
constexpr Seconds kPreroll = 200ms;
/// Less sound than this before the first picture is a codec's or a muxer's delay, and no loss.
constexpr Seconds kLeastSoundLead = 100ms;

int64_t microseconds_of(Seconds time) { return std::chrono::round<Ticks>(time).count(); }

/// Bytes in one sample of all channels, or 0 if the sound cannot be cut between any two.
int pcm_sample_bytes(const AVCodecParameters& coding) {
  const bool pcm = std::string_view(avcodec_get_name(coding.codec_id)).starts_with("pcm_");
  return pcm ? av_get_exact_bits_per_sample(coding.codec_id) / 8 * coding.ch_layout.nb_channels : 0;
}

/// Drops the packets that end by `start`, but for those that a decoder needs to give the first sample right.
void drop_before(int64_t start, CopiedTracks::Track& track, bool matroska) {
  const auto first_after = [&](int64_t time) {
    return std::ranges::find_if(track.packets, [&](const PacketPtr& packet) {
      return packet->pts >= time || packet->pts + packet->duration > time;
    });
  };
  const AVCodecID codec = track.coding->codec_id;
  const int props = avcodec_descriptor_get(codec)->props;
  const bool stands_alone = (props & (AV_CODEC_PROP_INTRA_ONLY | AV_CODEC_PROP_LOSSY)) == AV_CODEC_PROP_INTRA_ONLY;
  auto first = first_after(start);
  if (track.is_sound() && !stands_alone) {
    // Matroska counts what is skipped in the file's length, so it gets only one packet where that is enough.
    constexpr std::array kSlowToSettle{AV_CODEC_ID_OPUS, AV_CODEC_ID_MP3, AV_CODEC_ID_TRUEHD, AV_CODEC_ID_MLP};
    if (!matroska || std::ranges::count(kSlowToSettle, codec) > 0) {
      first = first_after(start - microseconds_of(kPreroll));
    } else if (first != track.packets.begin() && first != track.packets.end()) {
      --first;
    }
  }
  track.packets.erase(track.packets.begin(), first);
}

int64_t samples_in(int64_t microseconds, const AVCodecParameters& coding) {
  return av_rescale(microseconds, coding.sample_rate, AV_TIME_BASE);
}

/// But for those that tell of the source's own length, size or coding.
void copy_tags(const AVDictionary* from, AVDictionary*& to) {
  constexpr std::array kOfTheWhole{"duration", "bps",      "number_of_",  "_statistics_",      "encoder",
                                   "timecode", "itunsmpb", "major_brand", "compatible_brands", "minor_version"};
  for (const AVDictionaryEntry* tag = nullptr; (tag = av_dict_iterate(from, tag)) != nullptr;) {
    const auto begins = [key = lower(tag->key)](const char* start) { return key.starts_with(start); };
    if (std::ranges::none_of(kOfTheWhole, begins)) av_dict_set(&to, tag->key, tag->value, 0);
  }
}

/// Empty if `stated` is no timecode at that rate.
std::string timecode_after(const std::string& stated, AVRational rate, Seconds time) {
  AVTimecode timecode{};
  if (av_timecode_init_from_string(&timecode, rate, stated.c_str(), nullptr) < 0) return "";
  timecode.flags |= AV_TIMECODE_FLAG_24HOURSMAX;
  std::array<char, AV_TIMECODE_STR_SIZE> text{};
  return av_timecode_make_string(&timecode, text.data(), static_cast<int>(std::lround(time.count() * av_q2d(rate))));
}

}  // namespace

class ClipWriter::State {
 public:
  State(const std::string& source, const VideoInfo& video, const ReaderOptions& options, std::span<const Clip> clips,
        bool recode)
      : video_(video), stop_(options.stop), copied_(source, video.origin) {
    if (!recode) own_pictures_ = CopiedPictures::of(source, video, clips, stop_);
    std::optional<Container> chosen =
        own_pictures_ ? copied_.container_among(own_pictures_->containers()) : std::nullopt;
    if (!chosen) {
      own_pictures_.reset();
      reader_.emplace(source, options);
      if (!recode) losses_.insert("were coded anew, since its pictures cannot be copied into them");
      std::set offered{Container::kMp4, Container::kMatroska};
      if (!ClipPictures::needs_av1(copied_.pictures())) offered.insert(Container::kQuickTime);
      chosen = copied_.container_among(offered);
    }
    copied_.prepare_for(container_ = chosen.value());
  }

  [[nodiscard]] Container container() const { return container_; }

  void write(const Path& path, const Clip& clip, const std::function<void(Seconds)>& reached) {
    span_ = clip.span;
    const auto advance = [&](Seconds time) {
      if (stop_ != nullptr && stop_->requested()) throw Error("{}: interrupted", video_.name);
      copy_until(std::clamp(time, span_.start, span_.end));
      reached(time);
    };
    constexpr Seconds kRounding = 1.2ms;  // of stamps, by Matroska
    std::optional<Seconds> hidden_from;
    if (own_pictures_) {
      file_.emplace(path, *own_pictures_->coding(), video_.header_rate, container_);
      begin();
      own_pictures_->copy(span_, [&](AVPacket& packet) {
        const Seconds time = span_.start + Ticks(packet.dts);
        if (Ticks(packet.pts) > span_.length() - kRounding)
          hidden_from = std::min<Seconds>(hidden_from.value_or(span_.length()), Ticks(packet.pts));
        file_->write(packet);
        advance(time);
      });
    } else {
      recode(path, clip, advance);
    }
    copy_until(span_.end);
    file_->finish(hidden_from);
    file_.reset();
  }

  [[nodiscard]] std::vector<std::string> warnings() const {
    std::set<std::string> losses = losses_;
    losses.insert(copied_.losses().begin(), copied_.losses().end());
    if (pictures_) losses.insert(pictures_->losses().begin(), pictures_->losses().end());
    std::vector<std::string> warnings;
    warnings.reserve(losses.size());
    for (const std::string& loss : losses) warnings.push_back(std::format("{}: its clips {}", video_.name, loss));
    return warnings;
  }

 private:
  void recode(const Path& path, const Clip& clip, const std::function<void(Seconds)>& advance) {
    const int64_t last = clip.first_frame + clip.frames - 1;
    for (int64_t done = -1; done < last;) {
      const std::optional<Frame> frame = reader_->next();
      if (!frame && stop_ != nullptr && stop_->requested()) throw Error("{}: interrupted", video_.name);
      if (!frame) throw Error("{}: gave other frames when it was read again", video_.name);
      done = frame->index;
      if (done < clip.first_frame) continue;
      if (!pictures_) pictures_.emplace(*frame, copied_.pictures(), video_.name);
      if (!file_) {
        file_.emplace(path, pictures_->make_encoder(video_.header_rate), container_);
        pictures_->describe(*file_->container().streams[0]);
        begin();
      }
      const Seconds duration = done < last ? frame->duration : span_.end - frame->time;
      file_->write(*pictures_->convert(*frame), frame->time - span_.start, duration);
      advance(frame->time + duration);
    }
  }

  void begin() {
    AVFormatContext& container = file_->container();
    container.strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;  // for spherical and stereoscopic video in MP4
    copy_tags(copied_.source().metadata, container.metadata);
    describe_pictures(*container.streams[0]);

    if (span_.start <= 0s && video_.has_sound && video_.origin - video_.file_start > kLeastSoundLead)
      losses_.insert("lack the sound before its first picture");
    copied_.read({span_.start - kPreroll, span_.start});
    written_.assign(copied_.tracks().size(), 0);
    for (CopiedTracks::Track& track : copied_.tracks()) begin_track(track);
    for (const AVStream* stream : std::span(copied_.source().streams, copied_.source().nb_streams)) {
      if (stream->codecpar->codec_type == AVMEDIA_TYPE_ATTACHMENT) add_stream(*stream, *stream->codecpar);
    }
    file_->start();
  }

  void describe_pictures(AVStream& stream) {
    copy_tags(copied_.pictures().metadata, stream.metadata);
    av_dict_set(&stream.metadata, "stereo_mode", nullptr, 0);  // which the side data states
    av_dict_set(&stream.metadata, "alpha_mode", nullptr, 0);
    stream.disposition = copied_.pictures().disposition;
    if (video_.timecode.empty()) return;
    stream.avg_frame_rate = av_d2q(video_.header_rate, 1001000);
    const std::string timecode = timecode_after(video_.timecode, stream.avg_frame_rate, span_.start);
    if (timecode.empty()) {
      losses_.insert(std::format("lack its timecode {}, which does not suit its frame rate", quote(video_.timecode)));
    } else {
      av_dict_set(&stream.metadata, "timecode", timecode.c_str(), 0);
    }
  }

  AVStream& add_stream(const AVStream& source, const AVCodecParameters& coding) {
    AVStream* stream = avformat_new_stream(&file_->container(), nullptr);
    if (stream == nullptr) throw std::bad_alloc();
    check(avcodec_parameters_copy(stream->codecpar, &coding), file_->name());
    stream->disposition = source.disposition;
    copy_tags(source.metadata, stream->metadata);
    return *stream;
  }

  /// Compressed sound begins early, and the container has players skip that: by an edit list, or a codec delay.
  void begin_track(CopiedTracks::Track& track) {
    const std::deque<PacketPtr>& packets = track.packets;
    const bool compressed = track.is_sound() && pcm_sample_bytes(*track.coding) == 0;
    const int64_t start = microseconds_of(span_.start);
    drop_before(start, track, container_ == Container::kMatroska);

    AVStream& stream = add_stream(*track.stream, *track.coding);
    stream.time_base = {1, track.is_sound() ? track.coding->sample_rate : 1000};
    const int64_t early = compressed && !packets.empty() ? std::max<int64_t>(0, start - packets.front()->pts) : 0;
    stream.codecpar->initial_padding = static_cast<int>(samples_in(early, *track.coding));
    stream.codecpar->trailing_padding = 0;
  }

  void copy_until(Seconds time) {
    const int64_t end = microseconds_of(time), done = end - microseconds_of(kPreroll);
    copied_.read({span_.start - kPreroll, time});
    for (size_t i = 0; CopiedTracks::Track& track : copied_.tracks()) {
      std::deque<PacketPtr>& packets = track.packets;
      size_t& written = written_[i++];
      for (; written < packets.size() && packets[written]->pts < end; ++written)
        copy(*packets[written], track, static_cast<int>(i));
      for (; written > 0 && packets.front()->pts + packets.front()->duration <= done; --written) packets.pop_front();
    }
  }

  /// Cuts off what lies outside the clip, as far as the coding allows.
  void copy(const AVPacket& original, const CopiedTracks::Track& track, int stream) {
    const PacketPtr packet(av_packet_clone(&original));
    if (!packet) throw std::bad_alloc();
    const AVCodecParameters& coding = *track.coding;
    const int sample_bytes = pcm_sample_bytes(coding);
    const int64_t start = microseconds_of(span_.start);
    const int64_t before = track.is_sound() && sample_bytes == 0 ? 0 : std::max<int64_t>(0, start - packet->pts);
    const int64_t after = std::max<int64_t>(0, packet->pts + packet->duration - microseconds_of(span_.end));
    if (before > 0 && before >= packet->duration) return;
    if (sample_bytes > 0) {
      const int64_t skipped = sample_bytes * samples_in(before, coding);
      const int64_t kept = packet->size - skipped - sample_bytes * samples_in(after, coding);
      if (kept <= 0) return;
      packet->data += skipped;
      packet->size = static_cast<int>(kept);
    } else if (track.is_sound() && after > 0) {
      // The samples to skip at the start and at the end, then a byte of reason for each.
      uint8_t* skip = av_packet_new_side_data(packet.get(), AV_PKT_DATA_SKIP_SAMPLES, 10);
      if (skip == nullptr) throw std::bad_alloc();
      AV_WL32(skip + 4, samples_in(after, coding));
    }
    packet->stream_index = stream;
    packet->pts = packet->dts = packet->pts + before - start;
    packet->duration -= before + after;
    file_->write(*packet);
  }

  VideoInfo video_;
  const StopFlag* stop_;
  CopiedTracks copied_;
  Container container_ = Container::kMp4;
  std::unique_ptr<CopiedPictures> own_pictures_;
  std::optional<VideoReader> reader_;  ///< This and the next are for pictures that are coded anew.
  std::optional<ClipPictures> pictures_;
  std::optional<VideoFile> file_;
  TimeSpan span_;
  std::vector<size_t> written_;  ///< For each track, how many of its packets are in the present clip.
  std::set<std::string> losses_;
};

ClipWriter::ClipWriter(const std::string& source, const VideoInfo& video, const ReaderOptions& options,
                       std::span<const Clip> clips, bool recode)
    : state_(std::make_unique<State>(source, video, options, clips, recode)) {}
ClipWriter::~ClipWriter() = default;

std::string ClipWriter::ending() const {
  return std::array{".mp4", ".mov", ".mkv"}[static_cast<size_t>(state_->container())];
}

void ClipWriter::write(const Path& path, const Clip& clip, const std::function<void(Seconds)>& reached) {
  state_->write(path, clip, reached);
}

std::vector<std::string> ClipWriter::warnings() const { return state_->warnings(); }

}  // namespace saccade::media
