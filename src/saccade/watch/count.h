#pragma once

#include <optional>
#include <vector>

#include "saccade/analytics/tally.h"
#include "saccade/watch/counting.h"
#include "saccade/watch/watcher.h"

namespace saccade::watch {

struct CountOptions {
  WatchOptions watch;
  analytics::Site site;
  Counted counted;
  Seconds interval = 15min;
  std::optional<Calendar> calendar;  ///< None: now for a live source, else undated.
  Path events, survey;               ///< Files to write; empty for none.
};

struct CountResult {
  Legend legend;
  analytics::Tally tally;
  analytics::Totals undetected;
  Run run;

  [[nodiscard]] std::vector<analytics::Bins::Bin> intervals() const {
    return tally.intervals().over(run.read.duration, run.read.gaps);
  }
  [[nodiscard]] std::vector<analytics::Bins::Bin> quarters() const {
    return tally.quarters().over(run.read.duration, run.read.gaps);
  }
};

/// Counts until the video ends or its reader is stopped. Either way the outputs are whole files.
CountResult count(media::VideoReader& reader, models::Detector& detector, const CountOptions& options);

}  // namespace saccade::watch
