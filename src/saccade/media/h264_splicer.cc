#include "saccade/media/h264_splicer.h"

extern "C" {
#include <libavutil/opt.h>
}

#include "saccade/base/error.h"
#include "saccade/media/video_file.h"

namespace saccade::media {
namespace {

using namespace std::string_view_literals;

constexpr const char* kEncoder = "libopenh264";
constexpr std::string_view kUnitStart = "\0\0\1"sv;
enum UnitType : uint8_t { kSlice = 1, kIdrSlice = 5, kSequenceSet = 7, kPictureSet = 8 };

std::string_view bytes_of(const uint8_t* data, int size) { return {reinterpret_cast<const char*>(data), 1UL * size}; }
int type_of(std::string_view unit) { return unit.empty() ? 0 : unit[0] & 0x1F; }

/// MP4 and Matroska put a length before each unit, and other containers a start code.
bool has_lengths(const AVCodecParameters& coding) { return coding.extradata[0] == 1; }

std::string big_endian(size_t number, int bytes) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(number >> (8U * bytes));
  return text;
}

size_t number_in(std::string_view bytes) {
  size_t number = 0;
  for (const char byte : bytes) number = number << 8U | static_cast<uint8_t>(byte);
  return number;
}

std::vector<std::string_view> units_in(std::string_view bytes, bool lengths) {
  std::vector<std::string_view> units;
  while (lengths && bytes.size() > 4) {
    units.push_back(bytes.substr(4, number_in(bytes.substr(0, 4))));
    bytes.remove_prefix(4 + units.back().size());
  }
  for (size_t start = 0; !lengths && (start = bytes.find(kUnitStart)) != std::string_view::npos;) {
    bytes.remove_prefix(start + kUnitStart.size());
    const std::string_view unit = bytes.substr(0, bytes.find(kUnitStart));
    units.push_back(unit.substr(0, unit.find_last_not_of('\0') + 1));
  }
  return units;
}

/// Inside a unit, a 3 follows any two zeros that would otherwise look like a start code (section 7.4.1).
std::string with_escapes(std::string_view bytes, bool wanted) {
  std::string result;
  for (int zeros = 0; const char byte : bytes) {
    const bool after_two = zeros >= 2 && static_cast<uint8_t>(byte) <= 3;
    if (after_two && wanted) result += '\3';
    if (!after_two || wanted || byte != 3) result += byte;
    zeros = byte != 0 ? 0 : after_two ? 1 : zeros + 1;
  }
  return result;
}

/// The unit with 30 for each number of a parameter set, which must be 0. In Exp-Golomb code (section 9.1) that is
/// 000011111 for 1: just one more byte, so nothing after it moves off its boundary.
std::string renumbered(std::string_view unit) {
  constexpr size_t kHeadBytes = 12;  // the numbers lie well within these
  const std::string payload = with_escapes(unit, false);
  std::string bits;
  for (const char byte : payload.substr(0, kHeadBytes)) bits += std::format("{:08b}", static_cast<uint8_t>(byte));
  const int type = type_of(unit);
  size_t at = type == kSequenceSet ? 32 : 8;
  // A slice first states its place and its type.
  for (int skipped = 0; skipped < 2 && (type == kSlice || type == kIdrSlice); ++skipped)
    at += 2 * (bits.find('1', at) - at) + 1;
  for (int numbers = type == kPictureSet ? 2 : 1; numbers > 0; --numbers, at += 9) {
    if (at >= bits.size() || bits[at] != '1') throw Error("the H.264 encoder numbers its parameter sets unusually");
    bits.insert(at, "00001111");
  }
  std::string head;
  for (size_t bit = 0; bit < bits.size(); bit += 8)
    head += static_cast<char>(std::stoi(bits.substr(bit, 8), nullptr, 2));
  return with_escapes(head + payload.substr(std::min(kHeadBytes, payload.size())), true);
}

/// Where the list of sequence sets ends in an `avcC` record, and then that of picture sets. Nothing if it is damaged.
std::optional<std::pair<size_t, size_t>> list_ends(std::string_view record) {
  constexpr size_t kCountAt = 5;
  std::array<size_t, 2> ends{};
  for (size_t at = kCountAt; size_t& end : ends) {
    if (at >= record.size()) return std::nullopt;
    for (int count = record[at++] & 0x1F; count > 0 && at <= record.size(); --count)
      at += 2 + number_in(record.substr(at, 2));
    end = at;
  }
  return ends[1] <= record.size() ? std::optional(std::pair(ends[0], ends[1])) : std::nullopt;
}

}  // namespace

bool H264Splicer::suits(const AVCodecParameters& coding) {
  constexpr int kMostPixels = 4096 * 2304, kShortestSide = 16;  // for that encoder
  const std::string_view header = bytes_of(coding.extradata, coding.extradata_size);
  return coding.codec_id == AV_CODEC_ID_H264 &&
         (coding.format == AV_PIX_FMT_YUV420P || coding.format == AV_PIX_FMT_YUVJ420P) &&
         (coding.field_order == AV_FIELD_PROGRESSIVE || coding.field_order == AV_FIELD_UNKNOWN) &&
         coding.width * coding.height <= kMostPixels && std::min(coding.width, coding.height) >= kShortestSide &&
         !header.empty() && (!has_lengths(coding) || (list_ends(header) && (header[4] & 3) == 3)) &&
         avcodec_find_encoder_by_name(kEncoder) != nullptr;
}

bool H264Splicer::is_clean_start(const AVPacket& packet, const AVCodecParameters& coding) {
  return std::ranges::count(units_in(bytes_of(packet.data, packet.size), has_lengths(coding)), kIdrSlice, type_of) > 0;
}

H264Splicer::H264Splicer(const AVCodecParameters& coding, double rate, std::string name)
    : coding_(coding), rate_(rate), name_(std::move(name)) {
  restart();
}

void H264Splicer::restart() {
  constexpr int kQuantiser = 12;  // the finest that the encoder takes, and far finer than any source's
  const AVCodec* codec = avcodec_find_encoder_by_name(kEncoder);
  encoder_ = make_video_encoder(codec, {coding_.width, coding_.height}, AV_PIX_FMT_YUV420P, rate_, true);
  encoder_->qmin = encoder_->qmax = kQuantiser;
  encoder_->sample_aspect_ratio = coding_.sample_aspect_ratio;
  encoder_->color_range = coding_.color_range;
  encoder_->colorspace = coding_.color_space;
  encoder_->color_primaries = coding_.color_primaries;
  encoder_->color_trc = coding_.color_trc;
  check(avcodec_open2(encoder_.get(), codec, nullptr), name_);
}

void H264Splicer::describe(AVCodecParameters& copy) const {
  std::string header(bytes_of(copy.extradata, copy.extradata_size));
  for (const std::string_view unit : units_in(bytes_of(encoder_->extradata, encoder_->extradata_size), false)) {
    const std::string set = renumbered(unit);
    if (!has_lengths(coding_)) {
      header += std::string(kUnitStart) + set;
      continue;
    }
    const auto [sequences_end, pictures_end] = list_ends(header).value();
    const bool sequence = type_of(unit) == kSequenceSet;
    ++header[sequence ? 5 : sequences_end];
    header.insert(sequence ? sequences_end : pictures_end, big_endian(set.size(), 2) + set);
  }
  av_freep(static_cast<void*>(&copy.extradata));
  copy.extradata = static_cast<uint8_t*>(av_mallocz(header.size() + AV_INPUT_BUFFER_PADDING_SIZE));
  if (copy.extradata == nullptr) throw std::bad_alloc();
  copy.extradata_size = static_cast<int>(header.size());
  std::ranges::copy(header, copy.extradata);
}

PacketPtr H264Splicer::encode(const AVFrame& picture) {
  const FramePtr plain(av_frame_clone(&picture)), sized(av_frame_alloc());
  if (!plain || !sized) throw std::bad_alloc();
  if (plain->format == AV_PIX_FMT_YUVJ420P) plain->format = AV_PIX_FMT_YUV420P;
  check(av_frame_copy_props(sized.get(), plain.get()), name_);
  std::tie(sized->width, sized->height, sized->format) = std::tuple(coding_.width, coding_.height, AV_PIX_FMT_YUV420P);
  check(sws_scale_frame(scaler_.get(), sized.get(), plain.get()), name_);
  sized->pict_type = AV_PICTURE_TYPE_NONE;
  sized->pts = av_rescale_q(pictures_++, av_inv_q(encoder_->framerate), encoder_->time_base);
  PacketPtr coded(av_packet_alloc());
  check(avcodec_send_frame(encoder_.get(), sized.get()), name_);
  check(avcodec_receive_packet(encoder_.get(), coded.get()), name_);

  std::string bytes;
  for (const std::string_view unit : units_in(bytes_of(coded->data, coded->size), false)) {
    if (type_of(unit) != kSlice && type_of(unit) != kIdrSlice) continue;
    const std::string slice = renumbered(unit);
    bytes += big_endian(has_lengths(coding_) ? slice.size() : 1, 4) + slice;
  }
  PacketPtr packet(av_packet_alloc());
  check(av_new_packet(packet.get(), static_cast<int>(bytes.size())), name_);
  std::ranges::copy(bytes, packet->data);
  packet->flags = coded->flags & AV_PKT_FLAG_KEY;
  return packet;
}

}  // namespace saccade::media
