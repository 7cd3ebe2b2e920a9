#include "saccade/media/picture_source.h"

extern "C" {
#include <libavutil/imgutils.h>
}

#include <unistd.h>

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/media/dicom_reader.h"

namespace saccade::media {
namespace {

constexpr size_t kDicomMarkAt = 128;
constexpr size_t kMarksLength = kDicomMarkAt + 4;
constexpr int kStampsPerSecond = 1'000'000;

int64_t stamp_of(Seconds time) { return std::llround(time.count() * kStampsPerSecond); }

/// In either byte order, and BigTIFF.
bool has_tiff_mark(std::string_view start) {
  using namespace std::string_view_literals;
  return std::ranges::any_of(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
                             [&](std::string_view mark) { return start.starts_with(mark); });
}

/// Empty unless it is a regular file.
std::string start_of(const Path& file) {
  std::error_code is_a_url;
  if (!std::filesystem::is_regular_file(file, is_a_url)) return "";
  std::string start(kMarksLength, ' ');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start;
}

/// A copy of a stream in a file that has no name, so that nothing is left behind.
class Spooled final : public PictureSource {
 public:
  Spooled(AVIOContext& stream, const std::string& name, std::optional<double> rate) {
    constexpr int64_t kMostBytes = int64_t{4} << 30U;
    constexpr size_t kChunk = size_t{1} << 16U;
    std::string pattern = (Path(environment("TMPDIR").value_or("/tmp")) / "saccade-XXXXXX").string();
    const int descriptor = mkstemp(pattern.data());
    if (descriptor < 0) throw Error("{}: needs a temporary file, which cannot be made; set TMPDIR", name);
    unlink(pattern.c_str());
    file_.reset(fdopen(descriptor, "w"));
    std::vector<unsigned char> chunk(kChunk);
    for (int length = 0; (length = avio_read(&stream, chunk.data(), kChunk)) != AVERROR_EOF;) {
      check(length, name);
      if (avio_tell(&stream) > kMostBytes) throw Error("{}: is over the limit of 4 GB for a download", name);
      if (std::fwrite(chunk.data(), length, 1, file_.get()) != 1 || std::fflush(file_.get()) != 0)
        throw Error("{}: there is no room for its temporary file; set TMPDIR", name);
    }
    source_ = open_picture_source(std::format("/proc/self/fd/{}", descriptor), name, rate);
    if (!source_) throw Error("{}: its temporary file cannot be read", name);
    layout_ = source_->layout();
  }

  void describe_colours(AVCodecParameters& coding) const override { source_->describe_colours(coding); }
  int read(AVPacket& packet, std::atomic<int>& complaints) override { return source_->read(packet, complaints); }
  bool seek(int64_t stamp, bool backward) override { return source_->seek(stamp, backward); }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  std::unique_ptr<PictureSource> source_;
};

}  // namespace

InputPtr PictureSource::describe() const {
  InputPtr input(avformat_alloc_context());
  input->iformat = av_find_input_format("pgm_pipe");  // like it, a run of pictures that each stand alone
  input->duration = stamp_of(layout_.duration);
  AVStream& stream = *avformat_new_stream(input.get(), nullptr);
  stream.time_base = {1, kStampsPerSecond};
  stream.nb_frames = layout_.frames;
  stream.duration = input->duration;
  stream.avg_frame_rate = stream.r_frame_rate = av_d2q(1s / layout_.step, kStampsPerSecond);
  stream.sample_aspect_ratio = layout_.pixel_aspect;
  AVCodecParameters& coding = *stream.codecpar;
  coding.codec_type = AVMEDIA_TYPE_VIDEO;
  coding.codec_id = AV_CODEC_ID_RAWVIDEO;
  coding.format = layout_.format;
  coding.color_range = AVCOL_RANGE_JPEG;
  coding.width = layout_.size.width;
  coding.height = layout_.size.height;
  if (layout_.timed) coding.framerate = stream.avg_frame_rate;
  describe_colours(coding);
  return input;
}

void PictureSource::allocate(AVPacket& packet, Seconds time, Seconds duration) const {
  const int bytes = av_image_get_buffer_size(layout_.format, layout_.size.width, layout_.size.height, 1);
  if (bytes < 0 || av_new_packet(&packet, bytes) < 0) throw std::bad_alloc();
  std::fill_n(packet.data, bytes, 0);
  packet.pts = packet.dts = stamp_of(time);
  packet.duration = stamp_of(duration);
  packet.flags = AV_PKT_FLAG_KEY;
}

bool needs_picture_source(const Path& file) {
  const std::string start = start_of(file);
  return is_dicom(file) || has_tiff_mark(start) || has_animated_webp_mark(start);
}

std::unique_ptr<PictureSource> open_picture_source(const Path& file, const std::string& name,
                                                   std::optional<double> rate) {
  if (is_dicom(file)) return open_dicom_source(file, name, rate);  // which may begin as a TIFF does
  const std::string start = start_of(file);
  if (has_animated_webp_mark(start)) return open_webp_source(file, name);
  return has_tiff_mark(start) ? open_tiff_source(file, name) : nullptr;
}

std::unique_ptr<PictureSource> open_picture_source(AVFormatContext& input, const std::string& name,
                                                   std::optional<double> rate) {
  // What FFmpeg mistakes them for has no header, so the bytes that it probed are still waiting.
  AVIOContext* stream = input.pb;
  const std::string_view format = input.iformat->name;
  const bool headless = format.ends_with("_pipe") || format == "image2" || format == "mjpeg";
  if (!headless || stream == nullptr || avio_tell(stream) != 0) return nullptr;
  std::string start(kMarksLength, ' ');
  const int length = avio_read(stream, reinterpret_cast<unsigned char*>(start.data()), kMarksLength);
  if (length > 0) check(static_cast<int>(avio_seek(stream, 0, SEEK_SET)), name);
  if (!has_tiff_mark(start) && !has_animated_webp_mark(start) && !start.ends_with("DICM")) return nullptr;
  return std::make_unique<Spooled>(*stream, name, rate);
}

}  // namespace saccade::media
