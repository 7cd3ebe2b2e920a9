#include "saccade/counting/training/truth.h"

#include <algorithm>
#include <numeric>

#include "saccade/counting/training/replay.h"

namespace saccade::training {
namespace {

constexpr Seconds kSameCrossing = 1s;
// Shares of the vote.
constexpr double kBelieved = 0.6;
constexpr double kDisputed = 0.3;

std::vector<UserLine> likely_lines() {
  std::vector<UserLine> lines;
  for (const double y : {0.5, 0.62, 0.75, 0.85}) lines.push_back({{"", {0, y}, {1, y}}});
  for (const double x : {0.35, 0.5, 0.65}) lines.push_back({{"", {x, 1}, {x, 0}}});
  return lines;
}

/// The three finest resolutions, at every frame and at every other. The grid's own rates may all be low.
std::vector<sampling::Configuration> voters(const Recording& recording, const sampling::Grid& grid) {
  const int coarsest = std::min(grid.sides.front(), recording.sides.back());
  const double rate = recording.frames_per_second();
  std::vector<sampling::Configuration> chosen;
  for (auto side = recording.sides.rbegin(); side != recording.sides.rend() && *side >= coarsest && chosen.size() < 6;
       ++side) {
    chosen.insert(chosen.end(), {{*side, rate}, {*side, rate / 2}});
  }
  return chosen;
}

std::vector<Crossing> elect(std::span<const Outcome> ballots, size_t line, std::optional<int> true_count) {
  std::vector<Crossing> candidates;
  std::vector<int> votes;
  for (const Outcome& ballot : ballots) {
    const std::vector<Crossing>& counted = ballot.crossings[line];
    std::vector<bool> known(counted.size());
    for (const tracking::Pairing& pair : match(candidates, counted, kSameCrossing)) {
      ++votes[pair.row];
      known[pair.column] = true;
    }
    for (size_t i = 0; i < counted.size(); ++i) {
      if (!known[i]) candidates.push_back(counted[i]);
    }
    votes.resize(candidates.size(), 1);
  }
  std::vector<size_t> ranked(candidates.size());
  std::iota(ranked.begin(), ranked.end(), 0);
  std::ranges::stable_sort(ranked, std::greater(), [&](size_t candidate) { return votes[candidate]; });
  std::vector<Crossing> elected;
  for (const size_t candidate : ranked) {
    const double share = 1.0 * votes[candidate] / ballots.size();
    if (true_count ? std::ssize(elected) >= *true_count : share < kDisputed) break;
    elected.push_back(candidates[candidate]);
    elected.back().disputed = !true_count && share < kBelieved;
  }
  return elected;
}

}  // namespace

std::vector<LabelledLine> label_lines(const Recording& recording, const sampling::Grid& grid,
                                      std::span<const UserLine> lines) {
  const std::vector<UserLine> tried = lines.empty() ? likely_lines() : std::vector(lines.begin(), lines.end());
  std::vector<events::Line> site;
  std::ranges::transform(tried, std::back_inserter(site), &UserLine::line);
  const Episode episode = as_recorded(recording, sampling::Task::kCount, site);
  std::vector<Outcome> ballots;
  for (const sampling::Configuration& voter : voters(recording, grid)) ballots.push_back(replay_fixed(episode, voter));

  std::vector<LabelledLine> labelled_lines;
  int busiest = 0;
  for (size_t i = 0; i < tried.size(); ++i) {
    labelled_lines.push_back({tried[i].line, elect(ballots, i, tried[i].true_count)});
    busiest = std::max(busiest, undisputed(labelled_lines.back().crossings));
  }
  const int least = std::max(1, lines.empty() ? busiest / 2 : 0);
  std::erase_if(labelled_lines, [&](const LabelledLine& labelled) { return undisputed(labelled.crossings) < least; });
  return labelled_lines;
}

std::vector<tracking::Pairing> match(std::span<const Crossing> truth, std::span<const Crossing> counted,
                                     Seconds tolerance) {
  std::vector<tracking::Pairing> options;
  for (int t = 0; t < std::ssize(truth); ++t) {
    for (int c = 0; c < std::ssize(counted); ++c) {
      const double apart = std::abs((truth[t].time - counted[c].time) / tolerance);
      if (truth[t].forward == counted[c].forward && apart < 1)
        options.push_back({t, c, (truth[t].disputed ? 1.5 : 2) - apart});
    }
  }
  return tracking::assign(options);
}

int undisputed(std::span<const Crossing> crossings) {
  return static_cast<int>(std::ranges::count(crossings, false, &Crossing::disputed));
}

}  // namespace saccade::training
