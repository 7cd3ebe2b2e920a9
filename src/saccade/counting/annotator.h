#pragma once

#include <deque>
#include <map>

#include "saccade/counting/events/tally.h"
#include "saccade/counting/frame_result.h"
#include "saccade/counting/legend.h"
#include "saccade/counting/tracking/trails.h"
#include "saccade/media/encoder.h"
#include "saccade/media/video_reader.h"
#include "saccade/output/canvas.h"

namespace saccade::counting {

/// Writes the video with boxes, skeletons, lines and running counts. It replays the source a few seconds behind the
/// analysis, so every frame is drawn with hindsight, and the counts are the same with it as without.
class Annotator {
 public:
  /// The reader must have been opened for replay.
  Annotator(const Path& path, media::VideoReader& reader, Legend legend, sampling::Task task);
  /// The last result, which has no frame, completes the file.
  void add(const FrameResult& result);

 private:
  void catch_up(Seconds time);
  void draw(const Frame& frame);

  media::VideoReader& reader_;
  sampling::Task task_;
  Legend legend_;
  output::Canvas canvas_;
  media::VideoWriter writer_;
  tracking::Trails trails_;
  std::deque<std::pair<Seconds, Box>> views_;  ///< The part of the frame that was looked at, from each time on.
  std::multimap<Seconds, events::Event> upcoming_;
  events::Totals totals_;
  std::vector<int> occupancy_;      ///< Per gate.
  std::vector<Seconds> lit_until_;  ///< Per gate.
  std::map<tracking::TrackId, events::Event> speeds_;
};

}  // namespace saccade::counting
