#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "saccade/analytics/tally.h"
#include "saccade/base/files.h"
#include "saccade/engine/cost.h"
#include "saccade/media/video_reader.h"
#include "saccade/models/detector.h"
#include "saccade/watch/configuration.h"
#include "saccade/watch/step.h"

namespace saccade::watch {

struct CountOptions {
  analytics::Site site;
  std::optional<Configuration> fixed;  ///< None: a default that suits the classes.
  bool count_unknown = false;          ///< Count undetected motion, instead of warning of it.
  bool count_detected = true;          ///< Off when only unknown was asked for.
  Seconds interval = 15min;
  std::optional<Calendar> calendar;  ///< None: now for a live source, else undated.
  bool pipelined = false;
  /// Files to write; empty for none. `annotated` needs a reader that was opened for replay.
  Path events, mot, annotated, survey;
  std::function<void(Seconds)> progress;
};

struct CountResult {
  Legend legend;
  analytics::Tally tally;
  analytics::Totals undetected;
  media::VideoInfo video;
  media::ReadTally read;
  Configuration configuration;
  std::string model, runtime;
  int64_t analysed_frames = 0;
  double gflops = 0;
  std::vector<engine::StepCost> costs;
  std::vector<std::string> warnings;

  [[nodiscard]] std::vector<analytics::Bins::Bin> intervals() const {
    return tally.intervals().over(read.duration, read.gaps);
  }
  [[nodiscard]] std::vector<analytics::Bins::Bin> quarters() const {
    return tally.quarters().over(read.duration, read.gaps);
  }
};

/// Counts until the video ends or its reader is stopped. Either way the outputs are whole files.
CountResult count(media::VideoReader& reader, models::Detector& detector, const CountOptions& options);

}  // namespace saccade::watch
