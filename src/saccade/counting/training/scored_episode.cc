#include "saccade/counting/training/scored_episode.h"

#include <algorithm>

#include "saccade/counting/training/truth.h"

namespace saccade::training {
namespace {

// A crossing is won or lost in the seconds before it, while its track is formed.
constexpr TimeSpan kCrossingsAtStake{-0.5s, 2.5s};
constexpr TimeSpan kPosesAtStake{0s, 1s};

}  // namespace

Score& Score::operator+=(const Score& other) {
  earned += other.earned;
  possible += other.possible;
  miscounted += other.miscounted;
  crossings += other.crossings;
  work += other.work;
  return *this;
}

ScoredEpisode::ScoredEpisode(Episode episode, const sampling::Grid& grid)
    : episode_(std::move(episode)), candidates_(candidates_of(episode_, grid)) {
  if (episode_.stream.task == sampling::Task::kPose) {
    reference_ = replay_fixed(episode_, {episode_.recording->sides.back(), episode_.stream.frames_per_second}).updates;
  }
  for (const sampling::Candidate& choice : candidates_) steady_.push_back(grade(replay_fixed(episode_, choice.real)));
  for (size_t index = 0; index < grid.size(); ++index)
    stand_ins_.push_back(&sampling::nearest(candidates_, grid.at(index)) - candidates_.data());
}

bool ScoredEpisode::is_judged(Seconds time) const {
  return std::ranges::none_of(episode_.seams,
                              [&](const TimeSpan& seam) { return time >= seam.start && time <= seam.end; });
}

ScoredEpisode::Grade ScoredEpisode::grade(const Outcome& outcome) const {
  Grade result = episode_.stream.task == sampling::Task::kPose
                     ? Grade{sampling::mark_poses(reference_, outcome.updates)}
                     : grade_crossings(outcome.crossings[0]);
  std::ranges::stable_sort(result.marks, {}, &sampling::Mark::time);
  const sampling::Mark total = sampling::sum(result.marks);
  result.score += {.earned = total.earned, .possible = total.possible, .work = outcome.work};
  return result;
}

// Crossings are matched before they are put into seconds, so one that is seen late is not marked wrong twice.
ScoredEpisode::Grade ScoredEpisode::grade_crossings(std::span<const Crossing> counted) const {
  const std::vector<Crossing>& truth = episode_.truth;
  std::vector<bool> found(truth.size());
  std::vector<bool> real(counted.size());
  for (const tracking::Pairing& pair : match(truth, counted, 0.4s + 0.8s / episode_.pace))
    found[pair.row] = real[pair.column] = true;
  Grade result;
  double surplus = 0;
  for (size_t i = 0; i < truth.size(); ++i) {
    if (truth[i].disputed || !is_judged(truth[i].time)) continue;
    result.marks.push_back({truth[i].time, found[i] ? 1.0 : 0.0, 1});
    ++result.score.crossings;
    surplus -= found[i] ? 0 : 1;
  }
  for (size_t i = 0; i < counted.size(); ++i) {
    if (real[i] || !is_judged(counted[i].time)) continue;
    result.marks.push_back({counted[i].time, 0, 1});
    ++surplus;
  }
  result.score.miscounted = std::abs(surplus);
  return result;
}

std::optional<std::vector<double>> ScoredEpisode::accuracies(Seconds now) const {
  const bool counting = episode_.stream.task == sampling::Task::kCount;
  const auto [before, after] = counting ? kCrossingsAtStake : kPosesAtStake;
  const auto is_at_stake = [&](const Crossing& crossing) {
    return !crossing.disputed && crossing.time >= now + before && crossing.time < now + after &&
           is_judged(crossing.time);
  };
  if (counting && std::ranges::none_of(episode_.truth, is_at_stake)) return std::nullopt;
  std::vector<double> result;
  for (const size_t choice : stand_ins_) {
    const auto from = [&](Seconds time) {
      return std::ranges::lower_bound(steady_[choice].marks, time, {}, &sampling::Mark::time);
    };
    const sampling::Mark total = sampling::sum({from(now + before), from(now + after)});
    if (total.possible == 0) return std::nullopt;
    result.push_back(total.earned / total.possible);
  }
  return result;
}

}  // namespace saccade::training
