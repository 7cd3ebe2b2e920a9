#pragma once

#include <optional>
#include <vector>

#include "saccade/counting/events/tally.h"
#include "saccade/counting/video_run.h"

namespace saccade::counting {

struct CountOptions {
  VideoOptions video;
  events::Site site;
  CountedKinds counted;
  Seconds interval = 15min;
  std::optional<Calendar> calendar;                   ///< None: now for a live source, else undated.
  Path events, survey;                                ///< Files to write; empty for none.
  std::function<void(const FrameResult&)> on_result;  ///< Gets each in order, one at a time, on any thread.
};

struct CountResult {
  Legend legend;
  events::Tally tally;
  events::Totals undetected;
  Run run;

  [[nodiscard]] std::vector<events::Bins::Bin> intervals() const {
    return tally.intervals().over(run.read.duration, run.read.gaps);
  }
  [[nodiscard]] std::vector<events::Bins::Bin> quarters() const {
    return tally.quarters().over(run.read.duration, run.read.gaps);
  }
};

/// Counts until the video ends or its reader is stopped. Either way the outputs are whole files.
CountResult count(media::VideoReader& reader, inference::Detector& detector, const CountOptions& options,
                  const Context& context = {});

/// Turns the diagnosis of the result's run into its `undetected` and its warnings. count() has done so.
void add_findings(CountResult& result);

}  // namespace saccade::counting
