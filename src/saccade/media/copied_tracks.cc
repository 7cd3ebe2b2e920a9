#include "saccade/media/copied_tracks.h"

#include <algorithm>

#include "saccade/base/error.h"
#include "saccade/media/demuxer.h"

namespace saccade::media {
namespace {

/// How far apart in a file the packets of one moment may be stored. Most files keep within a second.
constexpr Seconds kLongestInterleave = 20s;
/// Matroska rounds stamps to milliseconds. Sound that is no further than this from the packet before runs on from it.
constexpr Seconds kStampRounding = 1.5ms;

bool fits_matroska(AVCodecID codec) {
  // FFmpeg's table lists these, but its muxer refuses them.
  constexpr std::array kRefused{AV_CODEC_ID_ATRAC3, AV_CODEC_ID_COOK, AV_CODEC_ID_RA_288, AV_CODEC_ID_SIPR};
  return std::ranges::count(kRefused, codec) == 0 &&
         avformat_query_codec(av_guess_format("matroska", nullptr, nullptr), codec, FF_COMPLIANCE_NORMAL) == 1;
}

bool is_common_in_mp4(const CopiedTracks::Track& track) {
  constexpr std::array kCommon{AV_CODEC_ID_AAC,  AV_CODEC_ID_MP3,  AV_CODEC_ID_AC3,     AV_CODEC_ID_EAC3,
                               AV_CODEC_ID_OPUS, AV_CODEC_ID_ALAC, AV_CODEC_ID_MOV_TEXT};
  return std::ranges::count(kCommon, track.coding->codec_id) > 0;
}

bool is_common_in_quicktime(const CopiedTracks::Track& track) {
  constexpr std::array kPcm{AV_CODEC_ID_PCM_S16LE, AV_CODEC_ID_PCM_S16BE, AV_CODEC_ID_PCM_S24LE, AV_CODEC_ID_PCM_S24BE,
                            AV_CODEC_ID_PCM_S32LE, AV_CODEC_ID_PCM_S32BE, AV_CODEC_ID_PCM_F32LE};
  const AVCodecID codec = track.coding->codec_id;
  return std::ranges::count(kPcm, codec) > 0 || (is_common_in_mp4(track) && codec != AV_CODEC_ID_OPUS);
}

bool is_timecode_track(const AVStream& stream) { return stream.codecpar->codec_tag == MKTAG('t', 'm', 'c', 'd'); }

/// Replaces the packet's data with its samples, interleaved. False if it has none.
bool decode_to_pcm(AVPacket& packet, CopiedTracks::Track& track) {
  std::string samples;
  const FramePtr frame(av_frame_alloc());
  avcodec_send_packet(track.decoder.get(), &packet);
  while (avcodec_receive_frame(track.decoder.get(), frame.get()) >= 0) {
    const auto format = static_cast<AVSampleFormat>(frame->format);
    const int channels = frame->ch_layout.nb_channels;
    const int planes = av_sample_fmt_is_planar(format) != 0 ? channels : 1;
    const size_t step = av_get_bytes_per_sample(format) * channels / planes;
    for (int i = 0; i < frame->nb_samples; ++i) {
      for (int plane = 0; plane < planes; ++plane)
        samples.append(reinterpret_cast<const char*>(frame->extended_data[plane]) + i * step, step);
    }
  }
  av_packet_unref(&packet);
  if (samples.empty() || av_new_packet(&packet, static_cast<int>(samples.size())) < 0) return false;
  std::ranges::copy(samples, packet.data);
  packet.flags = AV_PKT_FLAG_KEY;
  return true;
}

/// An MP4 cue is a 16-bit length, the text, and its styles. False for an empty one, which only fills a pause.
bool prepare_mp4_cue(AVPacket& packet, bool as_subrip) {
  const int length = packet.size < 2 ? 0 : std::min(packet.size - 2, 256 * packet.data[0] + packet.data[1]);
  if (as_subrip && length > 0) {
    packet.data += 2;
    packet.size = length;
  }
  return length > 0;
}

/// Converts it to the track's coding, and stamps it. False if nothing is left of it.
bool prepare_packet(AVPacket& packet, Seconds time, CopiedTracks::Track& track) {
  Seconds duration(packet.duration * av_q2d(track.stream->time_base));
  if (track.decoder && !decode_to_pcm(packet, track)) return false;
  if (track.stream->codecpar->codec_id == AV_CODEC_ID_MOV_TEXT &&
      !prepare_mp4_cue(packet, track.coding->codec_id == AV_CODEC_ID_SUBRIP))
    return false;
  if (track.is_sound()) {
    const Seconds counted(1.0 * av_get_audio_frame_duration2(track.coding.get(), packet.size) /
                          track.coding->sample_rate);
    if (track.decoder || duration <= 0s || std::chrono::abs(counted - duration) < kStampRounding)
      duration = counted > 0s ? counted : duration;
    if (counted > 0s && track.next_due && std::chrono::abs(time - *track.next_due) < kStampRounding)
      time = *track.next_due;
    track.next_due = time + duration;
    // What the source skips at its start lies before the first picture, and each clip skips its own.
    av_packet_side_data_remove(packet.side_data, &packet.side_data_elems, AV_PKT_DATA_SKIP_SAMPLES);
  }
  packet.flags &= ~AV_PKT_FLAG_DISCARD;
  packet.pts = packet.dts = std::chrono::round<Ticks>(time).count();
  packet.duration = std::chrono::round<Ticks>(time + duration).count() - packet.pts;
  return true;
}

}  // namespace

CopiedTracks::CopiedTracks(const std::string& file, Seconds origin) {
  find_runs(file, origin);
  AVFormatContext* input = nullptr;
  const std::string url = "file:" + file;
  // The same options as the Demuxer's, so that the streams are the same.
  AVDictionary* options = nullptr;
  av_dict_set(&options, "scan_all_pmts", "1", 0);
  av_dict_set(&options, "pattern_type", "none", 0);
  const int status = avformat_open_input(&input, url.c_str(), nullptr, &options);
  av_dict_free(&options);
  check(status, file);
  input_.reset(input);
  avformat_find_stream_info(input, nullptr);
  if (picture_index_ >= static_cast<int>(input->nb_streams)) throw Error("{}: has changed since it was read", file);

  for (AVStream* stream : std::span(input->streams, input->nb_streams)) {
    const AVCodecParameters& coding = *stream->codecpar;
    if (add_track(*stream, file)) continue;
    stream->discard = AVDISCARD_ALL;
    if (stream->index == picture_index_ || is_timecode_track(*stream)) continue;
    if (coding.codec_type == AVMEDIA_TYPE_ATTACHMENT) {
      attachments_ = true;
    } else {
      const char* type = av_get_media_type_string(coding.codec_type);
      losses_.insert(std::format("lack its stream {} ({}, {})", stream->index, type != nullptr ? type : "unknown",
                                 avcodec_get_name(coding.codec_id)));
    }
  }
}

std::optional<Container> CopiedTracks::container_among(const std::set<Container>& offered) const {
  for (const Container container : offered) {
    const auto fits = container == Container::kMp4 ? is_common_in_mp4 : is_common_in_quicktime;
    if (container == Container::kMatroska || (!attachments_ && std::ranges::all_of(tracks_, fits))) return container;
  }
  return std::nullopt;
}

void CopiedTracks::prepare_for(Container container) {
  for (const Track& track : tracks_) {
    if (container != Container::kMatroska || track.coding->codec_id != AV_CODEC_ID_MOV_TEXT) continue;
    track.coding->codec_id = AV_CODEC_ID_SUBRIP;
    track.coding->extradata_size = 0;
    losses_.insert("have its subtitles as plain text, without their styles");
  }
}

bool CopiedTracks::add_track(const AVStream& stream, const std::string& file) {
  const AVCodecParameters& coding = *stream.codecpar;
  const bool sound = coding.codec_type == AVMEDIA_TYPE_AUDIO;
  if (sound ? coding.sample_rate <= 0 || coding.ch_layout.nb_channels <= 0 : coding.codec_type != AVMEDIA_TYPE_SUBTITLE)
    return false;
  Track track{.stream = &stream};
  track.coding.reset(avcodec_parameters_alloc());
  if (fits_matroska(coding.codec_id) || coding.codec_id == AV_CODEC_ID_MOV_TEXT) {
    check(avcodec_parameters_copy(track.coding.get(), &coding), file);
    track.coding->codec_tag = 0;
  } else {
    const AVCodec* codec = avcodec_find_decoder(coding.codec_id);
    if (!sound || codec == nullptr || coding.format == AV_SAMPLE_FMT_NONE) return false;
    track.decoder.reset(avcodec_alloc_context3(codec));
    check(avcodec_parameters_to_context(track.decoder.get(), &coding), file);
    if (avcodec_open2(track.decoder.get(), codec, nullptr) < 0) return false;
    track.coding->codec_type = AVMEDIA_TYPE_AUDIO;
    track.coding->codec_id = av_get_pcm_codec(static_cast<AVSampleFormat>(coding.format), 0);
    track.coding->sample_rate = coding.sample_rate;
    check(av_channel_layout_copy(&track.coding->ch_layout, &coding.ch_layout), file);
  }
  tracks_.push_back(std::move(track));
  return true;
}

void CopiedTracks::find_runs(const std::string& file, Seconds origin) {
  Demuxer pictures(file, std::nullopt, nullptr);
  picture_index_ = pictures.stream().index;
  std::optional<Seconds> offset;
  while (const std::optional<Demuxer::Packet> packet = pictures.read()) {
    const AVPacket& data = *packet->data;
    const std::optional<Seconds> stamp = from_ticks(data.pts != AV_NOPTS_VALUE ? data.pts : data.dts);
    if (!stamp) continue;
    offset = offset.value_or(-origin - packet->placement.shift);
    const Seconds time = *stamp + *offset;
    if (runs_.empty() || packet->placement.jump != 0s) {
      if (!runs_.empty()) runs_.back().span.end = time;
      runs_.push_back(
          {data.pos, packet->placement.shift + *offset, {runs_.empty() ? Seconds::min() : time, Seconds::max()}});
    }
  }
}

// Sound is stored a little before or after its pictures, so a packet may belong to the run on either side.
std::optional<Seconds> CopiedTracks::place(const AVPacket& packet, Track& track) {
  while (run_ + 1 < runs_.size() && packet.pos >= runs_[run_ + 1].first_byte) ++run_;
  for (const size_t run : {run_, run_ - 1, run_ + 1}) {
    if (run >= runs_.size()) continue;
    const Seconds time = Seconds(packet.pts * av_q2d(track.stream->time_base)) + runs_[run].shift;
    if (time >= track.latest && time >= runs_[run].span.start && time < runs_[run].span.end) return track.latest = time;
  }
  return std::nullopt;
}

void CopiedTracks::read(TimeSpan wanted) {
  while (!tracks_.empty() && reached_ < wanted.end + kLongestInterleave) {
    PacketPtr packet(av_packet_alloc());
    if (av_read_frame(input_.get(), packet.get()) < 0) {
      reached_ = Seconds::max();
      break;
    }
    const auto track = std::ranges::find(tracks_, input_->streams[packet->stream_index], &Track::stream);
    if (track == tracks_.end() || packet->pts == AV_NOPTS_VALUE) continue;
    // The earlier of a track's last two times, so that one wild stamp does not hold up the other tracks.
    const Seconds before = track->latest;
    const std::optional<Seconds> time = place(*packet, *track);
    if (!time) continue;
    reached_ = before;
    if (prepare_packet(*packet, *time, *track) && Ticks(packet->pts + packet->duration) > wanted.start)
      track->packets.push_back(std::move(packet));
  }
}

}  // namespace saccade::media
