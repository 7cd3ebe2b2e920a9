#include "saccade/media/demuxer.h"

extern "C" {
#include <libavutil/pixdesc.h>
}

#include <cmath>
#include <filesystem>
#include <span>
#include <string_view>
#include <thread>
#include <tuple>
#include <utility>

#include "saccade/base/error.h"
#include "saccade/base/text.h"

namespace saccade::media {
namespace {

namespace fs = std::filesystem;

constexpr Seconds kNetworkPatience = 20s;
constexpr Seconds kClosingPatience = 1s;  // to send RTSP's TEARDOWN, for which no answer is awaited
constexpr const char* kListFormatsHint = "'v4l2-ctl --list-formats-ext' lists what it has";
// A playlist or session description from a camera's address must not lead to local files or other protocols.
constexpr const char* kCameraProtocols = "rtsp,rtsps,rtp,srtp,udp,tcp,tls,http,https,httpproxy,crypto";
constexpr const char* kCameraFormats =
    "rtsp,mpjpeg,mjpeg,jpeg_pipe,mpegts,hls,aac,flv,live_flv,mov,matroska,avi,asf,mpeg,h264,hevc,m4v";

/// Moving pictures before stills, then the file's own choice, then the largest.
auto merit(const AVStream& stream) {
  return std::tuple(stream.nb_frames != 1, (stream.disposition & AV_DISPOSITION_DEFAULT) != 0,
                    int64_t{stream.codecpar->width} * stream.codecpar->height);
}

/// FFmpeg takes any "%d.jpg" for a sequence of JPEGs, whatever it holds.
const AVInputFormat* format_by_content(const std::string& url) {
  const AVInputFormat* format = nullptr;
  AVIOContext* file = nullptr;
  if (avio_open(&file, url.c_str(), AVIO_FLAG_READ) >= 0) av_probe_input_buffer(file, &format, "", nullptr, 0, 0);
  avio_closep(&file);
  return format;
}

Seconds in_seconds(int64_t count, AVRational unit) { return Seconds(static_cast<double>(count) * av_q2d(unit)); }

/// A device's packet points into the driver's memory, which is unmapped when the device is closed. Raw frames would
/// point there too.
PacketPtr copy_of(const AVPacket& packet) {
  PacketPtr copy(av_packet_alloc());
  if (av_new_packet(copy.get(), packet.size) < 0 || av_packet_copy_props(copy.get(), &packet) < 0)
    throw std::bad_alloc();
  std::copy_n(packet.data, packet.size, copy->data);
  return copy;
}

}  // namespace

Demuxer::Demuxer(const std::string& location, std::optional<double> stated_rate, const StopFlag* stop,
                 const std::optional<LiveOptions>& camera, const SourceOptions& source)
    : name_(camera && !camera->name.empty() ? camera->name : without_secrets(location)),
      stop_(stop),
      camera_(camera),
      patience_(camera ? camera->patience : kNetworkPatience),
      guard_(source.fingerprints) {
  start_ffmpeg();
  const ConnectionGuard::Scope scope(guard_);
  open(location, stated_rate, source);
  try {
    if (device_) check_capture(source);
    renew_deadline();
    // A failure here shows again, with its cause, in decoding.
    if (!pictures_) avformat_find_stream_info(input_.get(), nullptr);
    check_certificates();
    choose_stream();
  } catch (...) {
    close();
    throw;
  }

  double rate = av_q2d(av_guess_frame_rate(input_.get(), stream_, nullptr));
  if (!(rate > 0 && rate < 1000)) rate = av_q2d(stream_->avg_frame_rate);

  live_ = device_ || (remote_ && input_->duration == AV_NOPTS_VALUE && stream_->nb_frames == 0 &&
                      (input_->pb == nullptr || avio_size(input_->pb) <= 0));
  // Cameras declare any rate, and change theirs at night.
  step_ = 1s / (camera_ && live_ ? 30 : rate > 0 && rate < 1000 ? rate : 25);
  timeline_.emplace(step_, longest_gap());
}

Seconds Demuxer::longest_gap() const {
  // Broadcast clocks are reset freely. In other files a long gap is more likely a pause in recording.
  const bool resets = live_ || (input_->iformat->flags & AVFMT_TS_DISCONT) != 0;
  return std::max<Seconds>(resets ? 10s : 10min, 20 * step_);
}

void Demuxer::open(const std::string& location, std::optional<double> rate, const SourceOptions& source) {
  std::error_code missing;
  const fs::file_status file = fs::status(location, missing);
  remote_ = !fs::exists(file) && location.find("://") != std::string::npos;
  if (!remote_ && !fs::exists(file)) throw Error("{}: {}", name_, missing.message());
  if (fs::is_directory(file)) throw Error("{}: is a folder, not a video or image", name_);
  if (fs::is_regular_file(file) && fs::file_size(location) == 0) throw Error("{}: the file is empty", name_);
  device_ = fs::is_character_file(file);
  if (camera_ && !remote_ && !device_ && !fs::is_regular_file(file))
    throw Error("{}: is no camera or video file", name_);
  if (!device_ && (!source.format.empty() || source.size))
    throw UsageError("{}: is no V4L2 camera, so its format and size cannot be chosen", name_);
  if (read_through(open_picture_source(location, name_, rate))) return;

  const std::string url = remote_ || device_ ? location : "file:" + location;  // "cam1:" in a name is no protocol
  const AVInputFormat* format = device_ ? av_find_input_format("v4l2") : nullptr;
  if (fs::is_regular_file(file) && location.find_first_of("%*?{") != std::string::npos) format = format_by_content(url);
  int status = open_input(url, format, rate, source);
  // Starting afresh at the new address leaves the password behind.
  if (const std::string to = guard_.redirect().value_or(""); to.starts_with("rtsp://") || to.starts_with("rtsps://")) {
    status = open_input(to, format, rate, source);
    if (status == AVERROR_HTTP_UNAUTHORIZED) {
      throw Error("{}: redirects to {}, which asks for a password and was not sent this one; make that the source",
                  name_, quote(without_secrets(to)));
    }
  }
  if (status >= 0 && !camera_ && !fs::is_regular_file(file)) read_through(open_picture_source(*input_, name_, rate));
  if (status >= 0 && !camera_ && !pictures_) read_through(open_tile_source(input_, name_));
  if (status >= 0) return;
  if (status == AVERROR(EINVAL) && !source.format.empty())
    throw Error("{}: cannot give {}; {}", name_, source.format, kListFormatsHint);
  check_certificates();
  throw Error("{}: {}{}", name_, device_ ? "cannot be opened as a V4L2 camera: " : "", cause(status));
}

int Demuxer::open_input(const std::string& url, const AVInputFormat* format, std::optional<double> rate,
                        const SourceOptions& source) {
  if (remote_) guard_.begin(url);
  AVDictionary* options = nullptr;
  av_dict_set(&options, "pattern_type", "none", 0);  // "%20d" in a name is no sequence of images
  av_dict_set(&options, "rtsp_transport", camera_ && camera_->udp ? "udp" : "tcp", 0);
  av_dict_set(&options, "tls_verify", "1", 0);  // for an FFmpeg without OpenSSL, which the guard cannot reach
  if (camera_ && remote_) {
    av_dict_set(&options, "protocol_whitelist", kCameraProtocols, 0);
    av_dict_set(&options, "format_whitelist", kCameraFormats, 0);
    av_dict_set(&options, "allowed_media_types", "video", 0);
    av_dict_set(&options, "fpsprobesize", "0", 0);
    av_dict_set(&options, "analyzeduration", "500000", 0);
  }
  av_dict_set(&options, "scan_all_pmts", "1", 0);
  if (rate) av_dict_set(&options, "framerate", std::to_string(*rate).c_str(), 0);
  if (!source.format.empty()) av_dict_set(&options, "input_format", source.format.c_str(), 0);
  if (source.size)
    av_dict_set(&options, "video_size", std::format("{}x{}", source.size->width, source.size->height).c_str(), 0);
  AVFormatContext* input = avformat_alloc_context();
  input->opaque = &complaints_;
  if (camera_ && device_) input->flags |= AVFMT_FLAG_NONBLOCK;  // a device's read cannot be interrupted
  input->interrupt_callback.opaque = this;
  input->interrupt_callback.callback = [](void* self) -> int {
    const auto& demuxer = *static_cast<Demuxer*>(self);
    return demuxer.overdue() || demuxer.guard_.objects() || (demuxer.stopped() && !demuxer.closing_);
  };
  renew_deadline();
  const int status = avformat_open_input(&input, url.c_str(), format, &options);
  av_dict_free(&options);
  input_.reset(input);
  if (status >= 0) complaints_ = 0;
  return status;
}

// Drivers, and then FFmpeg, take another format or size without a word.
void Demuxer::check_capture(const SourceOptions& source) const {
  const AVCodecParameters& given = *input_->streams[0]->codecpar;
  const char* pixels = av_get_pix_fmt_name(static_cast<AVPixelFormat>(given.format));
  const std::string format =
      given.codec_id == AV_CODEC_ID_RAWVIDEO && pixels != nullptr ? pixels : avcodec_get_name(given.codec_id);
  const Size size = source.size.value_or(Size{given.width, given.height});
  const std::string wanted =
      std::format("{} at {}x{}", source.format.empty() ? format : source.format, size.width, size.height);
  const std::string offered = std::format("{} at {}x{}", format, given.width, given.height);
  if (wanted != offered) {
    throw Error("{}: cannot give {}, and offers {} instead; {}", name_, wanted, offered, kListFormatsHint);
  }
}

void Demuxer::check_certificates() const {
  if (const auto& refusal = guard_.refusal())
    throw UntrustedCertificate(name_ + ": " + refusal->message, refusal->fingerprint);
}

void Demuxer::close() {
  // Closing unmaps a device's buffers before it frees the packets that still wait, which then touch freed memory.
  if (device_) avformat_flush(input_.get());
  // A camera that is not told keeps the session, of which it has few, until that times out.
  closing_ = true;
  patience_ = kClosingPatience;
  renew_deadline();
  const ConnectionGuard::Scope scope(guard_);
  input_.reset();
}

bool Demuxer::read_through(std::unique_ptr<PictureSource> pictures) {
  pictures_ = std::move(pictures);
  if (pictures_) input_ = pictures_->describe();
  return pictures_ != nullptr;
}

std::string Demuxer::codec() const {
  return pictures_ ? pictures_->layout().codec : avcodec_get_name(stream_->codecpar->codec_id);
}

void Demuxer::choose_stream() {
  bool cover = false;
  for (AVStream* stream : std::span(input_->streams, input_->nb_streams)) {
    if (remote_ || !is_picture_track(*stream)) stream->discard = AVDISCARD_ALL;
    cover = cover || (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
    if (is_picture_track(*stream) && (stream_ == nullptr || merit(*stream) > merit(*stream_))) stream_ = stream;
  }
  if (stream_ == nullptr) throw Error("{}: has no video{}", name_, cover ? ", only cover art" : "");
  stream_->discard = AVDISCARD_DEFAULT;
}

std::optional<Demuxer::Packet> Demuxer::read() {
  const ConnectionGuard::Scope scope(guard_);
  PacketPtr packet(av_packet_alloc());
  renew_deadline();
  while (!stopped()) {
    av_packet_unref(packet.get());
    const int status = pictures_ ? pictures_->read(*packet, complaints_) : av_read_frame(input_.get(), packet.get());
    if (status == AVERROR_EOF && rewind()) continue;
    if (overdue() || guard_.objects()) {
      failure_ = cause(AVERROR_EXIT);
      break;
    }
    if (status == AVERROR(EAGAIN)) {
      std::this_thread::sleep_for(5ms);
    } else if (status < 0) {
      const int io_status = input_->pb != nullptr && input_->pb->error < 0 ? input_->pb->error : status;
      if (io_status != AVERROR_EOF && !stopped()) failure_ = cause(io_status);
      break;
    } else if (packet->stream_index == stream_->index && packet->size > 0) {
      foreign_run_ = 0;
      ++own_since_long_run_;
      read_since_rewind_ = true;
      if (device_) packet = copy_of(*packet);
      const Seconds arrival = camera_ ? camera_->clock->now() : 0s;
      const PacketTimeline::Placement placement = mend(*packet, arrival);
      return Packet{std::move(packet), placement, arrival};
    } else if (is_picture_track(*input_->streams[packet->stream_index])) {
      constexpr int64_t kLongRun = 60;
      if (++foreign_run_ > kLongRun) own_since_long_run_ = 0;
    }
  }
  return std::nullopt;
}

bool Demuxer::rewind() {
  if (!camera_ || !camera_->loop || live_ || !std::exchange(read_since_rewind_, false)) return false;
  if (pictures_) return pictures_->seek(0, true);
  const int64_t start = input_->start_time != AV_NOPTS_VALUE ? input_->start_time : 0;
  return avformat_seek_file(input_.get(), -1, INT64_MIN, start, start, 0) >= 0;
}

std::optional<Seconds> Demuxer::Packet::stamp_in_file() const {
  const std::optional<Seconds> mended = from_ticks(data->pts != AV_NOPTS_VALUE ? data->pts : data->dts);
  return mended ? std::optional(*mended - placement.shift) : std::nullopt;
}

bool Demuxer::seek(Seconds stamp, Side side) {
  return seek_frame(std::llround(stamp / in_seconds(1, stream_->time_base)),
                    side == Side::kBefore ? AVSEEK_FLAG_BACKWARD : 0);
}

bool Demuxer::follow(const Demuxer& other, const Packet& last) {
  constexpr int64_t kBytesBefore = int64_t{1} << 20U;
  constexpr int kMostPackets = 10'000;  // from the keyframe that a seek finds
  const std::optional<Seconds> stamp = last.stamp_in_file();
  if (!stamp) return false;
  // An index may hold the times of decoding, which come a little before those of showing.
  const bool moved = mpeg_stream_bytes() ? seek_byte(std::max<int64_t>(last.data->pos - kBytesBefore, 0))
                                         : seek(*stamp - 1s, Side::kBefore);
  for (int passed = 0; moved && passed < kMostPackets; ++passed) {
    const std::optional<Packet> packet = read();
    if (!packet) break;
    const bool same = packet->data->pos == last.data->pos && packet->data->size == last.data->size &&
                      std::chrono::abs(packet->stamp_in_file().value_or(0s) - *stamp) < 0.1ms;
    if (!same) continue;
    timeline_ = other.timeline_;
    complaints_ = 0;
    return true;
  }
  return false;
}

bool Demuxer::seek_byte(int64_t byte) { return seek_frame(byte, AVSEEK_FLAG_BYTE); }

bool Demuxer::seek_frame(int64_t target, int flags) {
  if (input_->pb != nullptr && (input_->pb->seekable & AVIO_SEEKABLE_NORMAL) == 0) return false;
  const ConnectionGuard::Scope scope(guard_);
  renew_deadline();
  timeline_.emplace(step_, longest_gap());
  if (pictures_) return pictures_->seek(target, flags == AVSEEK_FLAG_BACKWARD);
  return av_seek_frame(input_.get(), stream_->index, target, flags) >= 0;
}

std::optional<Seconds> Demuxer::indexed_jump() const {
  const auto stamp = [&](int i) {
    return in_seconds(avformat_index_get_entry(stream_, i)->timestamp, stream_->time_base);
  };
  for (int i = 1; i < avformat_index_get_entries_count(stream_); ++i) {
    if (stamp(i) - stamp(i - 1) > longest_gap()) return stamp(i - 1);
  }
  return std::nullopt;
}

std::optional<int64_t> Demuxer::mpeg_stream_bytes() const {
  const std::string_view format = input_->iformat->name;
  const int64_t bytes = format == "mpegts" || format == "mpeg" ? avio_size(input_->pb) : 0;
  return bytes > 0 ? std::optional(bytes) : std::nullopt;
}

PacketTimeline::Placement Demuxer::mend(AVPacket& packet, Seconds arrival) {
  const auto to_ticks = [](Seconds time) {
    constexpr Seconds kFarthest = std::chrono::years(100);
    return std::chrono::round<Ticks>(std::clamp(time, -kFarthest, kFarthest)).count();
  };
  const bool presented = packet.pts != AV_NOPTS_VALUE;
  std::optional<Seconds> own;
  if (presented || packet.dts != AV_NOPTS_VALUE)
    own = in_seconds(presented ? packet.pts : packet.dts, stream_->time_base);
  const bool leads = presented && is_keyframe(packet);
  if (camera_ && live_) {
    packet.pts = to_ticks(live_timeline_.place(bare() ? std::nullopt : own, arrival, !leads));
    packet.dts = AV_NOPTS_VALUE;
    packet.duration = to_ticks(step_);
    return {};
  }
  const bool reordered = stream_->codecpar->video_delay > 0 || (presented && packet.pts != packet.dts);
  const auto placement = own ? timeline_->place(*own, reordered && !leads) : PacketTimeline::Placement();
  for (int64_t* stamp : {&packet.pts, &packet.dts}) {
    if (*stamp != AV_NOPTS_VALUE) *stamp = to_ticks(in_seconds(*stamp, stream_->time_base) + placement.shift);
  }
  // A jump of the clock also shows as one very long frame.
  const Seconds duration = in_seconds(packet.duration, stream_->time_base);
  packet.duration = to_ticks(
      duration >= (presented ? Seconds(1ms) : step_) && duration <= std::max<Seconds>(10s, step_) ? duration : step_);
  return placement;
}

bool Demuxer::bare() const {
  return (input_->iformat->flags & AVFMT_NOTIMESTAMPS) != 0 ||
         std::string_view(input_->iformat->name).ends_with("_pipe");
}

bool Demuxer::has_sound() const {
  return av_find_best_stream(input_.get(), AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0) >= 0;
}

std::string Demuxer::timecode() const {
  for (const AVDictionary* tags : {stream_->metadata, input_->metadata}) {
    if (const AVDictionaryEntry* tag = av_dict_get(tags, "timecode", nullptr, 0)) return tag->value;
  }
  return "";
}

std::map<std::string, std::string> Demuxer::tags() const {
  std::map<std::string, std::string> all;
  for (const AVDictionaryEntry* tag = nullptr; (tag = av_dict_iterate(input_->metadata, tag)) != nullptr;)
    all[lower(tag->key)] = tag->value;
  return all;
}

bool Demuxer::counts_from_zero() const {
  const std::string_view format = input_->iformat->name;
  return format.starts_with("mov,") || format.starts_with("matroska,");
}

bool Demuxer::untimed() const { return bare() && !live_ && stream_->codecpar->framerate.num == 0; }

std::optional<Seconds> Demuxer::expected_duration() const {
  return input_->duration > 0 ? from_ticks(input_->duration) : std::nullopt;
}

std::optional<Seconds> Demuxer::promised_duration() const {
  if (stream_->nb_frames <= 1 || stream_->duration <= 0) return std::nullopt;
  // FFmpeg shortens the duration of a cut-off AVI to fit, but leaves its count of frames.
  const bool avi = std::string_view(input_->iformat->name) == "avi";
  return in_seconds(avi ? stream_->nb_frames : stream_->duration, stream_->time_base);
}

void Demuxer::renew_deadline() {
  if (remote_ || (camera_ && device_))
    deadline_ = std::chrono::steady_clock::now() + std::chrono::round<Ticks>(patience_);
}

std::string Demuxer::cause(int status) const {
  if (guard_.refusal()) return guard_.refusal()->message;
  if (guard_.redirect()) return "it redirects to an address that cannot be followed";
  if (status == AVERROR_HTTP_UNAUTHORIZED) return "401 Unauthorized: " + guard_.login_advice();
  if (status == AVERROR_EXIT) return stopped() ? "interrupted" : std::format("no data for {}", patience_);
  if (status != AVERROR_INVALIDDATA && status != AVERROR_EOF) return error_text(status);
  if (input_) return "the data is damaged";
  return complaints_ > 0 ? "its header or index is damaged or missing, as after an interrupted recording"
                         : "not a video or image in any known format";
}

}  // namespace saccade::media
