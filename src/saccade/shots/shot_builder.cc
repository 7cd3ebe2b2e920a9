#include "saccade/shots/shot_builder.h"

namespace saccade::shots {

ShotBuilder::ShotBuilder(const SplitOptions& options, double rate, int64_t first_frame)
    : options_(options),
      step_(1s / rate),
      engine_(options.device, options.reading.threads),
      search_(first_frame, rate, options.sensitivity, options.transitions),
      log_(3 * options.bins, search_.lag()),
      open_{.start_frame = first_frame} {}

void ShotBuilder::add(const DigestedRun& run) {
  const image::Histograms histograms{run.shares, size_t{3} * options_.bins};
  std::vector<float> distances;
  if (options_.by_histogram) {
    if (latest_shares_.empty()) latest_shares_.assign(histograms[0], histograms[1]);
    latest_shares_.insert(latest_shares_.end(), run.shares.begin(), run.shares.end());
    distances = engine_.neighbour_distances({latest_shares_, histograms.width});
    latest_shares_.erase(latest_shares_.begin(), latest_shares_.end() - histograms.width);
  }
  for (size_t i = 0; i < run.times.size(); ++i) {
    const int64_t frame = end_frame();
    const size_t candidates = search_.candidates() + steps_.size();
    if (!options_.by_histogram) {
      search_.add(run.signatures[i]);
    } else if (distances[i] > options_.threshold) {
      steps_.push_back(Transition::cut(frame, distances[i]));
    }
    if (search_.candidates() + steps_.size() > candidates) log_.mark();
    if (!options_.middle_keyframe) log_.add(frame, histograms[i]);
    times_.push_back(run.times[i]);
    blank_.push_back(run.signatures[i].blank());
    const Seconds drift = run.times[i] - times_.front() - (frame - open_.start_frame) * step_;
    steady_ = steady_ && std::chrono::abs(drift) < step_ / 2;
  }
  end_time_ = run.end;
}

std::vector<Shot> ShotBuilder::take_settled() { return split_at(search_.take_settled(too_short())); }

std::vector<Shot> ShotBuilder::finish() {
  std::vector<Shot> shots = split_at(options_.by_histogram ? steps_ : search_.finish());
  shots.push_back(ended_at(end_frame()));
  return shots;
}

TooClose ShotBuilder::too_short() const {
  return [this](int64_t first, int64_t end) {
    constexpr Seconds kRounding = 1.5ms;  // of stamps, by some containers
    const Length shortest = options_.shortest.value_or(Length{0.2s});
    return end - first < shortest.frames || time_of(end) - time_of(first) < shortest.time - kRounding;
  };
}

std::vector<Shot> ShotBuilder::split_at(std::vector<Transition> found) {
  const TooClose is_short = too_short();
  if (options_.shortest) {
    std::erase_if(found, [&](const Transition& one) {
      return is_short(open_.start_frame, one.frame) || is_short(one.frame, end_frame());
    });
  }
  std::vector<Shot> shots;
  for (const Transition& transition : strongest(std::move(found), is_short)) {
    shots.push_back(ended_at(transition.frame));
    const int64_t length = transition.frame - open_.start_frame;
    open_ = {.start_frame = transition.frame,
             .transition = transition,
             .transition_span = {time_of(transition.first), time_of(transition.end)}};
    times_.erase(times_.begin(), times_.begin() + length);
    blank_.erase(blank_.begin(), blank_.begin() + length);
    log_.forget_before(transition.frame);
  }
  return shots;
}

Shot ShotBuilder::ended_at(int64_t end) const {
  Shot shot = open_;
  shot.end_frame = end;
  shot.span = {time_of(shot.start_frame), time_of(end)};
  shot.keyframe = options_.middle_keyframe ? (shot.start_frame + end) / 2 : log_.medoid(shot.start_frame, end, engine_);
  shot.keyframe_time = time_of(shot.keyframe);
  const int64_t length = end - shot.start_frame;
  shot.blank = 10 * std::count(blank_.begin(), blank_.begin() + length, true) >= 9 * length;
  return shot;
}

}  // namespace saccade::shots
