#include "saccade/media/copied_pictures.h"

#include "saccade/base/error.h"

namespace saccade::media {
namespace {

bool is_one_of(AVCodecID codec, std::initializer_list<AVCodecID> codecs) {
  return std::ranges::count(codecs, codec) > 0;
}

bool stands_alone(AVCodecID codec) { return (avcodec_descriptor_get(codec)->props & AV_CODEC_PROP_INTRA_ONLY) != 0; }

std::set<Container> containers_for(const AVCodecParameters& coding) {
  const AVCodecID codec = coding.codec_id;
  std::set<Container> containers;
  if (is_one_of(codec, {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_MPEG4, AV_CODEC_ID_MPEG2VIDEO}))
    containers = {Container::kMp4, Container::kQuickTime};
  if (is_one_of(codec, {AV_CODEC_ID_AV1, AV_CODEC_ID_VP9})) containers = {Container::kMp4};
  if (is_one_of(codec,
                {AV_CODEC_ID_PRORES, AV_CODEC_ID_DNXHD, AV_CODEC_ID_CFHD, AV_CODEC_ID_MJPEG, AV_CODEC_ID_DVVIDEO}))
    containers = {Container::kQuickTime};
  // Matroska cannot hide pictures.
  if (H264Splicer::suits(coding) || codec == AV_CODEC_ID_FFV1 || (!containers.empty() && stands_alone(codec)))
    containers.insert(Container::kMatroska);
  return containers;
}

/// Nothing if a packet does not say when it is shown, or the file is damaged.
std::optional<PictureIndex> index_pictures(Demuxer& demuxer, Seconds origin) {
  const AVCodecParameters& coding = *demuxer.stream().codecpar;
  const bool spliced = H264Splicer::suits(coding);
  std::vector<CodedPicture> pictures;
  std::optional<Seconds> offset;
  while (const std::optional<Demuxer::Packet> packet = demuxer.read()) {
    const AVPacket& data = *packet->data;
    const std::optional<Seconds> stamp =
        from_ticks(data.pts != AV_NOPTS_VALUE || coding.video_delay > 0 ? data.pts : data.dts);
    if (!stamp || (data.flags & AV_PKT_FLAG_CORRUPT) != 0) return std::nullopt;
    offset = offset.value_or(-origin - packet->placement.shift);
    const bool key = is_keyframe(data);
    pictures.push_back({*stamp + *offset, key, key && spliced && H264Splicer::is_clean_start(data, coding)});
  }
  if (demuxer.failure() || demuxer.take_complaint() || demuxer.stopped()) return std::nullopt;
  return PictureIndex(std::move(pictures));
}

}  // namespace

std::unique_ptr<CopiedPictures> CopiedPictures::of(const std::string& file, const VideoInfo& video,
                                                   std::span<const Clip> clips, const StopFlag* stop) {
  // Keyframes are seldom over 10 s apart. With only one, each clip would hold all that came before it.
  constexpr Seconds kLongestHidden = 21s;
  Demuxer demuxer(file, std::nullopt, stop);
  const AVCodecParameters& coding = *demuxer.stream().codecpar;
  if (containers_for(coding).empty()) return nullptr;
  std::optional<PictureIndex> index = index_pictures(demuxer, video.origin);
  const auto can_be_copied = [&](const Clip& clip) {
    if (std::ssize(index->shown_in(clip.span)) != clip.frames) return false;
    const std::optional<ClipPlan> plan = index->with_hidden_ends(clip.span);
    if (!plan) return false;
    const Seconds hidden = clip.span.start - (*index)[plan->first].time;
    return H264Splicer::suits(coding) || hidden <= (coding.codec_id == AV_CODEC_ID_FFV1 ? 1ms : kLongestHidden);
  };
  if (!index || !std::ranges::all_of(clips, can_be_copied)) return nullptr;
  return std::make_unique<CopiedPictures>(file, video, std::move(*index));
}

CopiedPictures::CopiedPictures(const std::string& file, const VideoInfo& video, PictureIndex index)
    : video_(video), index_(std::move(index)), to_copy_(file), coding_(*to_copy_.demuxer.stream().codecpar) {
  if (!H264Splicer::suits(coding_)) return;
  splicer_.emplace(coding_, video.header_rate, video.name);
  to_decode_.emplace(file);
  const AVCodec* codec = avcodec_find_decoder(coding_.codec_id);
  decoder_.reset(avcodec_alloc_context3(codec));
  check(avcodec_parameters_to_context(decoder_.get(), &coding_), video.name);
  decoder_->max_pixels = kMostDecodedPixels;
  check(avcodec_open2(decoder_.get(), codec, nullptr), video.name);
}

std::set<Container> CopiedPictures::containers() const { return containers_for(coding_); }

CodingPtr CopiedPictures::coding() const {
  CodingPtr copy(avcodec_parameters_alloc());
  check(avcodec_parameters_copy(copy.get(), &coding_), video_.name);
  const AVRational shape = to_copy_.demuxer.stream().sample_aspect_ratio;
  if (shape.num > 0) copy->sample_aspect_ratio = shape;
  // A ProRes tag names its profile. Apple's programs open HEVC only as "hvc1".
  if (copy->codec_id != AV_CODEC_ID_PRORES) copy->codec_tag = 0;
  if (copy->codec_id == AV_CODEC_ID_HEVC) copy->codec_tag = MKTAG('h', 'v', 'c', '1');
  if (splicer_) splicer_->describe(*copy);
  return copy;
}

const AVPacket& CopiedPictures::PacketWindow::at(size_t number, size_t needed_from) {
  for (;;) {
    for (; first < needed_from && !packets.empty(); ++first) packets.pop_front();
    if (number < first) throw Error("{}: its pictures are out of order", demuxer.name());
    if (number < first + packets.size()) return *packets[number - first];
    std::optional<Demuxer::Packet> packet = demuxer.read();
    if (!packet) throw Error("{}: has changed since it was read", demuxer.name());
    packets.push_back(std::move(packet->data));
  }
}

FramePtr CopiedPictures::decode(size_t number) {
  if (const size_t key = index_.key_for(number).value(); key > next_to_decode_) {
    avcodec_flush_buffers(decoder_.get());
    next_to_decode_ = key;
  }
  // Packets are stamped with their numbers, which their pictures then carry.
  for (FramePtr picture(av_frame_alloc());;) {
    const int status = avcodec_receive_frame(decoder_.get(), picture.get());
    const bool reached = status >= 0 && picture->pts >= 0 && index_[picture->pts].time >= index_[number].time;
    if (reached) return picture;
    if (status == AVERROR_EOF) throw Error("{}: a picture cannot be decoded; try --recode", video_.name);
    if (status != AVERROR(EAGAIN)) continue;
    PacketPtr packet;
    if (next_to_decode_ < index_.count()) {
      packet.reset(av_packet_clone(&to_decode_->at(next_to_decode_, next_to_decode_)));
      packet->pts = packet->dts = static_cast<int64_t>(next_to_decode_++);
    }
    avcodec_send_packet(decoder_.get(), packet.get());
  }
}

ClipPlan CopiedPictures::plan_for(TimeSpan span) const {
  return splicer_ ? index_.with_new_ends(span) : index_.with_hidden_ends(span).value();
}

void CopiedPictures::copy(TimeSpan span, const std::function<void(AVPacket&)>& write) {
  const ClipPlan plan = plan_for(span);
  std::vector<size_t> numbers = plan.head;
  // What follows a key but is shown before it depends on earlier pictures.
  for (size_t number = plan.first; number < plan.end; ++number) {
    if (index_[number].time >= index_[plan.first].time) numbers.push_back(number);
  }
  numbers.insert(numbers.end(), plan.tail.begin(), plan.tail.end());

  // Matroska rounds times to milliseconds, which an editor would take for a changing frame rate.
  const auto stamp_of = [&](Seconds time) {
    const Seconds own = time - span.start,
                  even = 1s * std::round(own.count() * video_.header_rate) / video_.header_rate;
    return std::chrono::round<Ticks>(std::chrono::abs(own - even) < 1.1ms ? even : own).count();
  };
  std::vector<int64_t> stamps;
  stamps.reserve(numbers.size());
  for (const size_t number : numbers) stamps.push_back(stamp_of(index_[number].time));
  std::vector<int64_t> in_order = stamps;
  std::ranges::sort(in_order);
  int64_t delay = 0;
  for (size_t i = 0; i < stamps.size(); ++i) delay = std::max(delay, in_order[i] - stamps[i]);

  const int64_t end = stamp_of(span.end), step = std::llround(1e6 / video_.header_rate);
  const size_t tail_from = numbers.size() - plan.tail.size();
  const size_t next_key = index_.key_for(index_.shown_in(span).back()).value();  // the next clip may start from it
  for (size_t i = 0; i < numbers.size(); ++i) {
    const bool anew = i < plan.head.size() || i >= tail_from;
    if (anew && (i == 0 || i == tail_from)) splicer_->restart();
    const PacketPtr packet(
        anew ? splicer_->encode(*decode(numbers[i])).release()
             : av_packet_clone(&to_copy_.at(numbers[i], splicer_ ? numbers[i] : std::min(numbers[i], next_key))));
    if (!packet) throw std::bad_alloc();
    const auto next = std::ranges::upper_bound(in_order, stamps[i]);
    packet->pts = stamps[i];
    packet->dts = in_order[i] - delay;
    packet->duration = stamps[i] >= end ? step : (next != in_order.end() ? std::min(*next, end) : end) - stamps[i];
    packet->flags &= AV_PKT_FLAG_KEY;
    packet->stream_index = 0;
    write(*packet);
  }
}

}  // namespace saccade::media
