#pragma once

#include <functional>
#include <memory>

#include "saccade/adapt/change_sensor.h"
#include "saccade/adapt/gaze.h"
#include "saccade/adapt/menu.h"
#include "saccade/training/episode.h"

namespace saccade::training {

struct Outcome {
  std::vector<std::vector<Crossing>> crossings;  ///< For each line.
  std::vector<tracking::TrackUpdate> updates;    ///< Only for poses.
  double work = 0;                               ///< In pixels analysed.
};

using GazeMaker =
    std::function<std::unique_ptr<adapt::Gaze>(const adapt::Subject&, models::Detector&, adapt::ChangeSensor&)>;

/// Runs a gaze through an episode as `count` or `pose` would through a video.
Outcome replay(const Episode& episode, const GazeMaker& make_gaze);
Outcome replay(const Episode& episode, const adapt::Configuration& steady);

adapt::Menu menu_of(const Episode& episode, const adapt::Grid& grid);

}  // namespace saccade::training
