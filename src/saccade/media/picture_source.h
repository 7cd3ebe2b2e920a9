#pragma once

#include <atomic>
#include <optional>

#include "saccade/base/files.h"
#include "saccade/base/time.h"
#include "saccade/media/ffmpeg.h"

namespace saccade::media {

/// A file that FFmpeg would misread: DICOM, TIFF, animated WebP or a tiled picture. It stands in for FFmpeg's demuxer
/// and gives packets of raw pixels, so every command reads it as it reads any video.
class PictureSource {
 public:
  virtual ~PictureSource() = default;

  struct Layout {
    std::string codec;  ///< As shown to users.
    Size size;
    AVPixelFormat format = AV_PIX_FMT_NONE;
    AVRational pixel_aspect{0, 1};
    int64_t frames = 1;
    Seconds step{};     ///< The usual time between frames.
    bool timed = true;  ///< Otherwise `step` is a guess.
    Seconds duration{};
  };
  [[nodiscard]] const Layout& layout() const { return layout_; }

  /// A context with the one stream, of which FFmpeg must not be asked to read anything.
  [[nodiscard]] InputPtr describe() const;

  /// Adds colour tags, a profile or a turn to that stream.
  virtual void describe_colours(AVCodecParameters& /*coding*/) const {}
  /// As av_read_frame, with stamps in microseconds. What is damaged adds to `complaints`.
  virtual int read(AVPacket& packet, std::atomic<int>& complaints) = 0;
  /// To the frame that is shown at `stamp`, or if not `backward`, to the first that starts no earlier.
  virtual bool seek(int64_t stamp, bool backward) = 0;

 protected:
  /// Makes the packet a black frame, in rows without padding.
  void allocate(AVPacket& packet, Seconds time, Seconds duration) const;

  Layout layout_;
};

/// Whether it is a regular file of such a format.
bool needs_picture_source(const Path& file);

/// Null for any other file. `rate` is for one that states none. Throws, with `name`, if it cannot be read.
std::unique_ptr<PictureSource> open_picture_source(const Path& file, const std::string& name,
                                                   std::optional<double> rate);
/// The same for a URL or pipe that FFmpeg has just opened, which is first copied to a temporary file.
std::unique_ptr<PictureSource> open_picture_source(AVFormatContext& input, const std::string& name,
                                                   std::optional<double> rate);

std::unique_ptr<PictureSource> open_dicom_source(const Path& file, const std::string& name, std::optional<double> rate);
bool has_animated_webp_mark(std::string_view start);
std::unique_ptr<PictureSource> open_webp_source(const Path& file, const std::string& name);
/// Takes over `input`, which has just been opened, if its main picture is a grid of tiles. Otherwise null.
std::unique_ptr<PictureSource> open_tile_source(InputPtr& input, const std::string& name);
/// Its first page.
std::unique_ptr<PictureSource> open_tiff_source(const Path& file, const std::string& name);

}  // namespace saccade::media
