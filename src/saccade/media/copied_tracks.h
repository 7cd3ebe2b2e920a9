#pragma once

#include <deque>
#include <optional>
#include <set>
#include <vector>

#include "saccade/base/time.h"
#include "saccade/media/video_file.h"

namespace saccade::media {

/// Reads a file's sound and subtitles for copying, timed as its pictures are. They stay as they are coded where MP4 or
/// Matroska can hold that. Other sound becomes PCM, and MP4's subtitles become SubRip in Matroska.
class CopiedTracks {
 public:
  struct Track {
    const AVStream* stream = nullptr;
    CodingPtr coding;               ///< Of `packets`.
    std::deque<PacketPtr> packets;  ///< In order, and stamped in microseconds. The caller drops those it is done with.
    CodecPtr decoder;               ///< For sound that becomes PCM.
    Seconds latest = Seconds::min();
    std::optional<Seconds> next_due;  ///< Where the last packet's samples end.

    [[nodiscard]] bool is_sound() const { return coding->codec_type == AVMEDIA_TYPE_AUDIO; }
  };

  /// `origin` is VideoInfo's.
  CopiedTracks(const std::string& file, Seconds origin);

  [[nodiscard]] std::span<Track> tracks() { return tracks_; }
  [[nodiscard]] const AVFormatContext& source() const { return *input_; }
  [[nodiscard]] const AVStream& pictures() const { return *input_->streams[picture_index_]; }
  /// The first of those offered that holds all the tracks. Matroska always does.
  [[nodiscard]] std::optional<Container> container_among(const std::set<Container>& offered) const;
  /// Once, before reading.
  void prepare_for(Container container);
  /// What is left out or changed, each as the end of a sentence that begins "its clips".
  [[nodiscard]] const std::set<std::string>& losses() const { return losses_; }

  /// Reads well past the span's end, and keeps the packets that end after its start.
  void read(TimeSpan wanted);

 private:
  /// Pictures between two jumps of the clock.
  struct Run {
    int64_t first_byte = 0;
    Seconds shift{};  ///< From a stamp to a time.
    TimeSpan span;
  };

  void find_runs(const std::string& file, Seconds origin);
  /// False if it cannot be kept.
  bool add_track(const AVStream& stream, const std::string& file);
  /// None for a packet without pictures to go with.
  std::optional<Seconds> place(const AVPacket& packet, Track& track);

  InputPtr input_;
  int picture_index_ = 0;
  std::vector<Track> tracks_;
  bool attachments_ = false;
  std::set<std::string> losses_;
  std::vector<Run> runs_;
  size_t run_ = 0;
  Seconds reached_ = Seconds::min();
};

}  // namespace saccade::media
