#pragma once

#include <functional>

#include "saccade/media/video_reader.h"

namespace saccade::media {

/// Takes a run of consecutive frames, keeping only what it needs of them. Several are filled at once.
class Digest {
 public:
  virtual ~Digest() = default;

  /// On any thread, as is seal(), which follows the last frame.
  virtual void add(const Frame& frame) = 0;
  virtual void seal() {}
  /// On the scanning thread, in the video's order. One that was filled may be dropped instead, and its frames given
  /// to another.
  virtual void deliver() = 0;
};
using DigestMaker = std::function<std::unique_ptr<Digest>()>;

/// Reads a video once, as fast as it can be read. A sound file is divided at its keyframes, the parts are decoded side
/// by side, and those that are not wanted are passed over. Anything else, and the rest of a file from its first
/// irregularity on, is read in order. The frames are the same either way.
class Scan {
 public:
  Scan(std::string location, const ReaderOptions& options);

  [[nodiscard]] const VideoInfo& info() const { return reader_.info(); }

  /// Digests the frames that start within `wanted`, which must be in order. Gives warnings.
  std::vector<std::string> run(const std::vector<TimeSpan>& wanted, const DigestMaker& make_digest);

 private:
  std::string location_;
  ReaderOptions options_;
  VideoReader reader_;
};

}  // namespace saccade::media
