#pragma once

#include <optional>

#include "saccade/counting/sampling/agreement.h"
#include "saccade/counting/training/replay.h"

namespace saccade::training {

/// How well one or more episodes went.
struct Score {
  double earned = 0;
  double possible = 0;
  double miscounted = 0;  ///< As a user would see it: within an episode, a missed crossing and a false one cancel.
  double crossings = 0;
  double work = 0;

  Score& operator+=(const Score& other);
  [[nodiscard]] double accuracy() const { return possible > 0 ? earned / possible : 1; }
  [[nodiscard]] double count_error() const { return miscounted / std::max(crossings, 1.0); }
};

/// An episode, and how well each steady configuration does at each moment of it.
class ScoredEpisode {
 public:
  ScoredEpisode() = default;
  ScoredEpisode(Episode episode, const sampling::Grid& grid);

  [[nodiscard]] const Episode& episode() const { return episode_; }
  [[nodiscard]] const sampling::Candidates& candidates() const { return candidates_; }
  [[nodiscard]] Score score(const Outcome& outcome) const { return grade(outcome).score; }
  [[nodiscard]] const Score& steady_score(size_t grid_index) const { return steady_[stand_ins_[grid_index]].score; }

  /// Each configuration's accuracy on what a choice at `now` bears on, in the grid's order. Nothing if there is
  /// nothing to get right: an empty second says nothing of any configuration.
  [[nodiscard]] std::optional<std::vector<double>> accuracies(Seconds now) const;

 private:
  struct Grade {
    std::vector<sampling::Mark> marks;  ///< In time order.
    Score score;
  };
  [[nodiscard]] Grade grade(const Outcome& outcome) const;
  [[nodiscard]] Grade grade_crossings(std::span<const Crossing> counted) const;
  [[nodiscard]] bool is_judged(Seconds time) const;

  Episode episode_;
  sampling::Candidates candidates_;
  std::vector<tracking::TrackUpdate> reference_;  ///< For poses: of the costliest configuration.
  std::vector<Grade> steady_;                     ///< For each choice of the candidates.
  std::vector<size_t> stand_ins_;  ///< For each configuration of the grid, the choice that it is capped to.
};

}  // namespace saccade::training
