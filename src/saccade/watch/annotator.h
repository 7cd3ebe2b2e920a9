#pragma once

#include <deque>
#include <map>

#include "saccade/analytics/tally.h"
#include "saccade/media/encoder.h"
#include "saccade/media/video_reader.h"
#include "saccade/output/canvas.h"
#include "saccade/tracking/trails.h"
#include "saccade/watch/step.h"

namespace saccade::watch {

/// Writes the video with boxes, skeletons, lines and running counts. It replays the source a few seconds behind the
/// analysis, so every frame is drawn with hindsight, and the counts are the same with it as without.
class Annotator final : public Operator {
 public:
  /// The reader must have been opened for replay.
  Annotator(const Path& path, media::VideoReader& reader, Legend legend, adapt::Task task);
  [[nodiscard]] std::string_view name() const override { return "annotate"; }
  void process(Step& step) override;

 private:
  void catch_up(Seconds time);
  void draw(const Frame& frame);

  media::VideoReader& reader_;
  adapt::Task task_;
  Legend legend_;
  output::Canvas canvas_;
  media::VideoWriter writer_;
  tracking::Trails trails_;
  std::deque<std::pair<Seconds, Box>> views_;  ///< The part of the frame that was looked at, from each time on.
  std::multimap<Seconds, analytics::Event> upcoming_;
  analytics::Totals totals_;
  std::vector<int> occupancy_;      ///< Per gate.
  std::vector<Seconds> lit_until_;  ///< Per gate.
  std::map<tracking::TrackId, analytics::Event> speeds_;
};

}  // namespace saccade::watch
