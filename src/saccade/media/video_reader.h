#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "saccade/base/frame.h"
#include "saccade/base/stop.h"
#include "saccade/media/live_options.h"
#include "saccade/media/source_options.h"

namespace saccade::media {

struct ReaderOptions {
  int threads = 1;
  std::string hwaccel;             ///< Empty for software, "auto", or one of FFmpeg's device types.
  std::optional<double> rate;      ///< For a stream that states none, or to ask of a camera.
  bool replay = false;             ///< Keep packets for VideoReader::replay, which must then be called to free them.
  const StopFlag* stop = nullptr;  ///< Ends the video early, even in a read that blocks.
  std::optional<LiveOptions> live;
  bool rough = false;  ///< Every frame will be shrunk to a thumbnail, so none needs its block edges smoothed.
  SourceOptions source;
};

/// What the frames are needed for. The less is asked, the less is decoded.
struct Demand {
  std::optional<double> frames_per_second;  ///< None: every frame.
  std::optional<int> shorter_side;          ///< The frames will be shrunk to this. None: full size.
};

/// Known once a video is open.
struct VideoInfo {
  std::string name;  ///< The location without secrets.
  std::string codec;
  Size size;  ///< Of the first frame, as displayed.
  double header_rate = 0;
  std::optional<Seconds> header_duration;
  bool live = false;
  bool has_sound = false;
  Orientation orientation;
  std::string timecode;           ///< Of the first frame, if the file states one.
  Seconds lead_in{};              ///< From the first packet to the first frame.
  Seconds origin{};               ///< The first frame's stamp in the file.
  Seconds file_start{};           ///< The earliest stamp of any stream.
  bool counts_from_zero = false;  ///< Whether stamps are times from the start, as in MP4 and Matroska.
};

/// Learnt by reading.
struct ReadTally {
  int64_t frames = 0;
  int64_t decoded_frames = 0;
  Seconds duration{};
  std::vector<TimeSpan> gaps;  ///< Pauses in the recording.
  std::vector<std::string> warnings;
};

/// Frames of a video, image, URL or V4L2 device, in display order and timed from zero. Damage yields what is
/// intact and a warning; the constructor throws if there is not one picture.
class VideoReader {
 public:
  explicit VideoReader(const std::string& location, const ReaderOptions& options = {});
  ~VideoReader();

  [[nodiscard]] const VideoInfo& info() const;
  /// Another reader of the same file, from its start. Nothing for what can be read only once, or is fetched.
  [[nodiscard]] std::unique_ptr<VideoReader> open_again() const;
  void set_demand(const Demand& demand);

  /// The next frame in demand. The first frame always is, and so is the last that was decoded.
  std::optional<Frame> next();

  /// Every frame again, at full quality, up to but not including `until`, as far as next() has read.
  /// Waiting frames are held as packets, so lagging costs little memory. May run on another thread than next().
  std::optional<Frame> replay(Seconds until);

  [[nodiscard]] ReadTally tally() const;

  /// How a live reader is keeping up.
  struct Backlog {
    Seconds delay{};  ///< How long the latest packet waited to be decoded.
    int64_t dropped = 0;
  };
  [[nodiscard]] Backlog backlog() const;
  /// Once next() has given nothing: why, unless the data just ended.
  [[nodiscard]] std::optional<std::string> failure() const;

 private:
  class State;
  std::string location_;
  ReaderOptions options_;
  std::unique_ptr<State> state_;
};

}  // namespace saccade::media
