#pragma once

#include "saccade/counting/sampling/policy.h"
#include "saccade/counting/training/episode.h"

namespace saccade::training {

struct Outcome {
  std::vector<std::vector<Crossing>> crossings;  ///< For each line.
  std::vector<tracking::TrackUpdate> updates;    ///< Only for poses.
  double work = 0;                               ///< In pixels analysed.
};

/// Takes an episode through the StreamAnalyser that `count` and `pose` use, with its recording in place of the
/// detector and of the pixels.
Outcome replay(const Episode& episode, const sampling::Policy& policy);
/// One configuration throughout, on the part of the frame that a predictive policy would see.
Outcome replay_fixed(const Episode& episode, const sampling::Configuration& configuration);

sampling::Candidates candidates_of(const Episode& episode, const sampling::Grid& grid);

}  // namespace saccade::training
