#include "saccade/adapt/profiling_gaze.h"

#include <algorithm>
#include <map>

#include "saccade/adapt/agreement.h"

namespace saccade::adapt {
namespace {

constexpr Seconds kSegment = 30s;
constexpr Seconds kProfile = 2s;

}  // namespace

ProfilingGaze::ProfilingGaze(const Subject& subject, models::Detector& detector, Grid grid, const Menu& menu,
                             std::span<const Configuration> frontier, double target)
    : Gaze(subject, detector), subject_(subject), region_(subject), grid_(std::move(grid)), target_(target) {
  for (const Choice& choice : menu) {
    const auto stands_for = [&](const Configuration& worthy) { return &nearest(menu, worthy) == &choice; };
    if (&choice == &menu.back() || std::ranges::any_of(frontier, stands_for)) candidates_.push_back(choice);
  }
  chosen_ = nearest(candidates_, default_configuration(detector.traits().classes)).real;
}

std::optional<Glance> ProfilingGaze::look(const Frame& frame, bool /*last*/) {
  if (frame.time > next_profile_ - 0.01s) {
    next_profile_ = frame.time + kSegment;
    profile_end_ = frame.time + kProfile;
    begin_trials();
  }
  if (trials_.empty()) {
    const View view{Box::of(frame.size), chosen_.shorter_side};
    return track(frame, view, detector().detect(frame, view.box, view.shorter_side));
  }
  Glance glance = run_trials(frame);
  if (frame.time > profile_end_ - 0.01s) judge_trials();
  return glance;
}

void ProfilingGaze::begin_trials() {
  trials_.clear();
  for (const Choice& candidate : candidates_) {
    trials_.push_back(
        {media::Sampler(1s / subject_.frames_per_second), {subject_.frame, detector().traits().confidence}});
    trials_.back().sampler.set_rate(candidate.real.frames_per_second);
  }
}

Glance ProfilingGaze::run_trials(const Frame& frame) {
  std::map<int, std::vector<Detection>> by_side;
  const auto detections = [&](int side) -> const std::vector<Detection>& {
    if (!by_side.contains(side)) by_side[side] = detector().detect(frame, Box::of(frame.size), side);
    return by_side[side];
  };
  for (size_t i = 0; i < trials_.size(); ++i) {
    Trial& trial = trials_[i];
    if (!trial.sampler.take(frame.time)) continue;
    trial.updates.push_back(
        trial.tracker.update({frame.time, frame.index}, detections(candidates_[i].real.shorter_side)));
  }
  const int side = candidates_.back().real.shorter_side;
  return track(frame, {Box::of(frame.size), side}, detections(side));
}

void ProfilingGaze::judge_trials() {
  std::vector<tracking::TrackUpdate> reference = trials_.back().updates;
  for (tracking::TrackUpdate& update : reference) {
    std::erase_if(update.sightings, [&](const tracking::Sighting& seen) {
      return !detector().traits().classes.wanted[seen.label] || region_.distance(seen.box.foot()) > seen.box.scale();
    });
  }
  std::vector<double> accuracies(grid_.size());
  bool judged = false;
  for (size_t i = 0; i < trials_.size(); ++i) {
    const Mark mark = sum((subject_.task == Task::kPose ? mark_poses : mark_tracks)(reference, trials_[i].updates));
    judged = mark.possible > 0;
    if (judged) accuracies[grid_.index_of(candidates_[i].nominal).value()] = mark.earned / mark.possible;
  }
  if (judged) chosen_ = choose(candidates_, grid_, accuracies, target_).real;  // an empty road says nothing
  trials_.clear();
}

}  // namespace saccade::adapt
