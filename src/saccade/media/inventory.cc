#include "saccade/media/inventory.h"

extern "C" {
#include <libavutil/hash.h>
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
}

#include <map>

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/media/ffmpeg.h"
#include "saccade/media/file_blocks.h"

namespace saccade::media {
namespace {

constexpr size_t kLargestPictureFile = size_t{2} << 30U;

std::string_view as_text(const uint8_t* bytes, size_t count) { return {reinterpret_cast<const char*>(bytes), count}; }

class RunningDigest {
 public:
  RunningDigest() {
    AVHashContext* context = nullptr;
    check(av_hash_alloc(&context, "SHA512/256"), "a digest");
    context_.reset(context);
    av_hash_init(context);
  }
  void add(std::string_view bytes) {
    av_hash_update(context_.get(), reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  }
  std::string finish() {
    std::string digest(av_hash_get_size(context_.get()), 0);
    av_hash_final(context_.get(), reinterpret_cast<uint8_t*>(digest.data()));
    return digest;
  }

 private:
  std::unique_ptr<AVHashContext, FreeWith<av_hash_freep>> context_;
};

InputPtr open_container(const Path& file) {
  start_ffmpeg();
  AVFormatContext* opened = nullptr;
  AVDictionary* options = nullptr;
  av_dict_set(&options, "pattern_type", "none", 0);
  const int status = avformat_open_input(&opened, ("file:" + file.string()).c_str(), nullptr, &options);
  av_dict_free(&options);
  check(status, file);
  return InputPtr(opened);
}

std::span<AVStream*> streams_of(const AVFormatContext& input) { return {input.streams, input.nb_streams}; }

/// `owner` tells one track's tags from another's.
void add_tags(const AVDictionary* tags, const std::string& owner, std::set<InventoryItem>& items) {
  static const std::set<std::string> kBookkeeping{"encoder",  "major_brand", "minor_version",    "compatible_brands",
                                                  "duration", "bps",         "number_of_frames", "number_of_bytes",
                                                  "language", "vendor_id",   "handler_name"};
  for (const AVDictionaryEntry* tag = nullptr; (tag = av_dict_iterate(tags, tag)) != nullptr;) {
    std::string key = lower(tag->key);
    if (key.ends_with("-eng")) key.resize(key.size() - 4);
    if (kBookkeeping.contains(key) || key.starts_with("_statistics_")) continue;
    std::string label = key.substr(key.rfind('.') + 1);
    if (label == "make" || label == "model") label = kCamera;
    if (label == "creation_time" || label == "creationdate") label = kDateTaken;
    if (key.find("location") != std::string::npos) label = kPlace;
    // Matroska has one date, where MP4 repeats it for each track.
    items.insert({label, std::format("{} {}={}", label == kDateTaken ? "" : owner, key, tag->value)});
  }
}

std::string track_label(const AVStream& stream) {
  static const std::map<AVMediaType, std::string> kKinds{{AVMEDIA_TYPE_VIDEO, "video track"},
                                                         {AVMEDIA_TYPE_AUDIO, "sound track"},
                                                         {AVMEDIA_TYPE_SUBTITLE, "subtitles"},
                                                         {AVMEDIA_TYPE_ATTACHMENT, "attachment"}};
  if ((stream.disposition & AV_DISPOSITION_ATTACHED_PIC) != 0) return "cover picture";
  const auto kind = kKinds.find(stream.codecpar->codec_type);
  return kind == kKinds.end() ? "data track" : kind->second;
}

void add_colour(const AVCodecParameters& coding, std::set<InventoryItem>& items) {
  if (coding.color_trc == AVCOL_TRC_SMPTE2084 || coding.color_trc == AVCOL_TRC_ARIB_STD_B67)
    items.insert({"HDR", std::to_string(coding.color_trc)});
  if (coding.color_primaries != AVCOL_PRI_UNSPECIFIED || coding.color_space != AVCOL_SPC_UNSPECIFIED)
    items.insert({"colour tags", std::format("{} {}", +coding.color_primaries, +coding.color_space)});
}

void add_track(const AVStream& stream, std::map<std::string, int>& counts, Inventory& inventory) {
  const AVCodecParameters& coding = *stream.codecpar;
  const std::string kind = track_label(stream);
  const auto add_counted = [&](const std::string& label, const std::string& shown) {
    const int number = ++counts[label];
    inventory.items.insert({number > 1 ? "a further " + shown : shown, std::to_string(number)});
  };
  add_counted(kind, kind);
  const AVDictionaryEntry* language = av_dict_get(stream.metadata, "language", nullptr, 0);
  if (language != nullptr && language->value != std::string_view("und") && !is_picture_track(stream)) {
    const std::string label = std::format("{} ({})", kind, language->value);
    add_counted(label, label);
  }
  if ((stream.disposition & AV_DISPOSITION_FORCED) != 0) inventory.items.insert({"forced " + kind, ""});
  if (coding.ch_layout.nb_channels > 2)
    inventory.items.insert({std::format("sound in {} channels", coding.ch_layout.nb_channels), ""});
  if (const AVRational shape = stream.sample_aspect_ratio; shape.num != 0 && shape.num != shape.den)
    inventory.items.insert({"shape of pixels", std::format("{:.3f}", av_q2d(shape))});
  add_colour(coding, inventory.items);
  add_tags(stream.metadata, kind, inventory.items);
  for (const AVPacketSideData& side : std::span(coding.coded_side_data, coding.nb_coded_side_data)) {
    if (side.type == AV_PKT_DATA_CPB_PROPERTIES || side.type == AV_PKT_DATA_AUDIO_SERVICE_TYPE) continue;
    inventory.items.insert({lower(av_packet_side_data_name(side.type)), sha256(as_text(side.data, side.size))});
    if (side.type == AV_PKT_DATA_EXIF) add_exif_tags(as_text(side.data, side.size), inventory.items);
  }
  inventory.side_tracks += coding.codec_type == AVMEDIA_TYPE_AUDIO || coding.codec_type == AVMEDIA_TYPE_SUBTITLE;
}

std::string first_packet_of(AVFormatContext& input) {
  const PacketPtr packet(av_packet_alloc());
  for (; av_read_frame(&input, packet.get()) >= 0; av_packet_unref(packet.get())) {
    if (is_picture_track(*input.streams[packet->stream_index])) return sha256(as_text(packet->data, packet->size));
  }
  return "";
}

Inventory container_inventory(const Path& file) {
  const InputPtr input = open_container(file);
  const std::string_view format = input->iformat->name;
  const bool movie = format.starts_with("mov,"), matroska = format.starts_with("matroska");
  if (!movie && !matroska) avformat_find_stream_info(input.get(), nullptr);  // their headers do not list the tracks
  Inventory inventory;
  add_tags(input->metadata, "file", inventory.items);
  std::map<std::string, int> counts;
  for (const AVStream* stream : streams_of(*input)) add_track(*stream, counts, inventory);
  for (const AVChapter* chapter : std::span(input->chapters, input->nb_chapters)) {
    const AVDictionaryEntry* title = av_dict_get(chapter->metadata, "title", nullptr, 0);
    inventory.items.insert({"chapters", std::format("{:.1f} {}", chapter->start * av_q2d(chapter->time_base),
                                                    title != nullptr ? title->value : "")});
  }
  inventory.first_packet = first_packet_of(*input);
  if (std::ifstream stream(file, std::ios::binary); matroska || (movie && add_movie_boxes(stream, inventory.items)))
    inventory.kind = Inventory::Kind::kTracks;
  return inventory;
}

/// AV_CODEC_ID_NONE unless picture_blocks() knows the format.
AVCodecID picture_format(const Path& file) {
  std::string start(12, 0);
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  if (start.starts_with("\xFF\xD8")) return AV_CODEC_ID_MJPEG;
  if (start.starts_with("\x89PNG")) return AV_CODEC_ID_PNG;
  if (start.starts_with("RIFF") && start.ends_with("WEBP")) return AV_CODEC_ID_WEBP;
  return start.starts_with("II") || start.starts_with("MM") ? AV_CODEC_ID_TIFF : AV_CODEC_ID_NONE;
}

/// The layouts of 8-bit colours all become one, with nothing lost. Others stay as they are.
FramePtr in_common_layout(FramePtr picture, const Path& file) {
  constexpr std::array kPlainColours{AV_PIX_FMT_RGB24, AV_PIX_FMT_ARGB, AV_PIX_FMT_PAL8, AV_PIX_FMT_GRAY8};
  if (std::ranges::count(kPlainColours, picture->format) == 0) return picture;
  FramePtr common(av_frame_alloc());
  std::tie(common->width, common->height, common->format) =
      std::tuple(picture->width, picture->height, AV_PIX_FMT_RGBA);
  const ScalerPtr scaler(sws_getContext(picture->width, picture->height, static_cast<AVPixelFormat>(picture->format),
                                        common->width, common->height, AV_PIX_FMT_RGBA, SWS_POINT, nullptr, nullptr,
                                        nullptr));
  check(scaler ? sws_scale_frame(scaler.get(), common.get(), picture.get()) : AVERROR(ENOMEM), file);
  return common;
}

/// One track's packets so far.
struct TrackReading {
  RunningDigest digest;
  int64_t packets = 0, shown = 0;
  Seconds start = Seconds::max(), end = Seconds::min(), sum{};

  void add(const AVPacket& packet, const AVStream& stream) {
    ++packets;
    digest.add(as_text(packet.data, packet.size));
    for (const AVPacketSideData& side : std::span(packet.side_data, packet.side_data_elems)) {
      if (side.type != AV_PKT_DATA_SKIP_SAMPLES) digest.add(as_text(side.data, side.size));
    }
    const bool picture = is_picture_track(stream), cover = (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
    // Containers differ in how they hide an encoder's first samples of sound.
    if (packet.pts == AV_NOPTS_VALUE || cover || (picture && (packet.flags & AV_PKT_FLAG_DISCARD) != 0)) return;
    const Seconds time(packet.pts * av_q2d(stream.time_base));
    ++shown;
    sum += time;
    start = std::min(start, time);
    end = std::max(end, time);
  }
};

}  // namespace

Inventory inventory_of(const Path& file) {
  return picture_format(file) == AV_CODEC_ID_NONE ? container_inventory(file)
                                                  : picture_blocks(read_file(file, kLargestPictureFile));
}

std::string pixel_digest(const Path& file) {
  constexpr Size kLargestPicture{12'288, 12'288};
  const std::string bytes = read_file(file, kLargestPictureFile);
  const FramePtr picture = in_common_layout(
      decode_picture(picture_format(file), std::as_bytes(std::span(bytes)), kLargestPicture, file), file);
  const auto layout = static_cast<AVPixelFormat>(picture->format);
  const int size = av_image_get_buffer_size(layout, picture->width, picture->height, 1);
  check(size, file);
  std::string pixels(size, 0);
  av_image_copy_to_buffer(reinterpret_cast<uint8_t*>(pixels.data()), size, picture->data, picture->linesize, layout,
                          picture->width, picture->height, 1);
  return std::format("{}x{} {} {}", picture->width, picture->height, av_get_pix_fmt_name(layout), sha256(pixels));
}

bool TrackDigest::matches(const TrackDigest& other) const {
  constexpr Seconds kRounding = 30ms;  // over AAC's priming at 44.1 kHz, and under what can be heard as out of step
  const auto near = [&](Seconds one, Seconds another) { return std::chrono::abs(one - another) <= kRounding; };
  return data == other.data && near(start, other.start) && near(end, other.end) && near(mean_time, other.mean_time);
}

std::vector<TrackDigest> track_digests(const Path& file, const StopFlag* stop) {
  const InputPtr input = open_container(file);
  std::vector<TrackReading> readings(input->nb_streams);
  const PacketPtr packet(av_packet_alloc());
  for (int status = 0; (status = av_read_frame(input.get(), packet.get())) != AVERROR_EOF;) {
    check(status, file);
    if (stop != nullptr && stop->requested()) throw Error("{}: interrupted", file.string());
    readings.resize(input->nb_streams);
    readings[packet->stream_index].add(*packet, *input->streams[packet->stream_index]);
    av_packet_unref(packet.get());
  }
  const auto main = std::ranges::find_if(streams_of(*input), [](AVStream* one) { return is_picture_track(*one); });
  const Seconds origin = main == streams_of(*input).end() ? 0s : readings[(*main)->index].start;
  std::vector<TrackDigest> digests;
  for (const AVStream* stream : streams_of(*input)) {
    TrackReading& reading = readings[stream->index];
    if (is_picture_track(*stream) && reading.packets < stream->nb_frames)
      throw Error("{}: has frames that are not played", file.string());
    reading.digest.add(avcodec_get_name(stream->codecpar->codec_id));
    reading.digest.add(as_text(stream->codecpar->extradata, stream->codecpar->extradata_size));
    TrackDigest& digest = digests.emplace_back(reading.digest.finish());
    if (reading.shown == 0) continue;
    digest.start = reading.start - origin;
    digest.end = reading.end - origin;
    digest.mean_time = reading.sum / reading.shown - origin;
  }
  return digests;
}

}  // namespace saccade::media
