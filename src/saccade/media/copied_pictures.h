#pragma once

#include <deque>
#include <functional>

#include "saccade/media/clip_plan.h"
#include "saccade/media/clips.h"
#include "saccade/media/demuxer.h"
#include "saccade/media/h264_splicer.h"
#include "saccade/media/video_file.h"

namespace saccade::media {

/// Gives clips the source's own coded pictures. A clip seldom starts on a keyframe, so in H.264 its ends are coded
/// anew. In other codings it also holds the pictures that its own depend on, and the container hides those.
class CopiedPictures {
 public:
  /// Null if not every clip can be copied. It reads the file through, without decoding.
  static std::unique_ptr<CopiedPictures> of(const std::string& file, const VideoInfo& video,
                                            std::span<const Clip> clips, const StopFlag* stop);
  CopiedPictures(const std::string& file, const VideoInfo& video, PictureIndex index);

  /// Those that can hold the clips.
  [[nodiscard]] std::set<Container> containers() const;
  [[nodiscard]] CodingPtr coding() const;
  /// Gives a clip's packets, stamped in microseconds from its start. Clips must be asked for in order.
  void copy(TimeSpan span, const std::function<void(AVPacket&)>& write);

 private:
  /// Reads packets by their numbers, and keeps those from the last one that was named as still needed.
  struct PacketWindow {
    explicit PacketWindow(const std::string& file) : demuxer(file, std::nullopt, nullptr) {}
    const AVPacket& at(size_t number, size_t needed_from);

    Demuxer demuxer;
    std::deque<PacketPtr> packets;
    size_t first = 0;
  };

  [[nodiscard]] ClipPlan plan_for(TimeSpan span) const;
  /// Pictures must be asked for in the order of showing.
  FramePtr decode(size_t number);

  VideoInfo video_;
  PictureIndex index_;
  PacketWindow to_copy_;
  const AVCodecParameters& coding_;
  // These three are only for new ends.
  std::optional<H264Splicer> splicer_;
  std::optional<PacketWindow> to_decode_;
  CodecPtr decoder_;
  size_t next_to_decode_ = 0;
};

}  // namespace saccade::media
