#pragma once

#include <map>

#include "saccade/counting/tracking/observation.h"

namespace saccade::api {

/// Says where the objects of the last tracked frame are in those that follow it, at the pace that they had.
class BoxForecast {
 public:
  void add(const tracking::TrackUpdate& update) {
    std::map<tracking::TrackId, Views> seen;
    for (const tracking::Observation& now : update.observations) {
      const auto known = tracks_.find(now.track);
      const Views views{known != tracks_.end() ? known->second.latest : now, now};
      tracks_[now.track] = views;
      if (now.at.time == update.at.time) seen[now.track] = views;
    }
    tracks_ = std::move(seen);
  }

  [[nodiscard]] std::vector<tracking::Observation> at(Seconds time, Size frame) const {
    constexpr Seconds kFurthest = 1s;  // the lowest rate leaves no longer gap while anything moves
    std::vector<tracking::Observation> all;
    for (const auto& [id, views] : tracks_) {
      tracking::Observation guess = views.latest;
      const Seconds step = guess.at.time - views.before.at.time, ahead = std::min(time - guess.at.time, kFurthest);
      guess.estimated = ahead > 0s;
      guess.at.time = time;
      if (guess.estimated && step > 0s) {
        const Point pace = (guess.box.centre() - views.before.box.centre()) / step.count();
        guess.box = intersection(guess.box.moved(pace * ahead.count()), Box::of(frame));
      }
      if (!guess.box.empty()) all.push_back(std::move(guess));
    }
    return all;
  }

 private:
  struct Views {
    tracking::Observation before, latest;
  };
  std::map<tracking::TrackId, Views> tracks_;
};

}  // namespace saccade::api
