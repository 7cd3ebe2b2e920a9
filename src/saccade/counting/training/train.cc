#include "saccade/counting/training/train.h"

#include <algorithm>
#include <deque>
#include <numeric>

#include "saccade/base/error.h"
#include "saccade/counting/training/synthetic.h"

namespace saccade::training {
namespace {

constexpr Seconds kTrainingEpisode = 25s;
constexpr Seconds kTestEpisode = 120s;
constexpr int kRounds = 4;

class EpisodeSplit {
 public:
  explicit EpisodeSplit(const TrainOptions& options) : options_(options) {}

  /// Nothing if the recording has nothing to learn from.
  [[nodiscard]] std::optional<EpisodeSource> examine(const Recording& recording,
                                                     std::span<const UserLine> lines) const {
    EpisodeSource footage{&recording, {0s, recording.times.back()}};
    if (options_.task == sampling::Task::kCount) footage.lines = label_lines(recording, options_.grid, lines);
    const auto has_pose = [](const std::vector<Detection>& found) { return !found.empty() && found[0].pose; };
    return !footage.lines.empty() || std::ranges::any_of(recording.found, has_pose) ? std::optional(footage)
                                                                                    : std::nullopt;
  }

  void add(const EpisodeSource& footage, bool for_test) {
    const double minutes = std::max(1.0, (footage.span.end - footage.span.start) / 1min);
    const double count = for_test ? std::max(1, options_.episodes / 3) : options_.episodes * minutes;
    for (int i = 0; i < count; ++i) {
      (for_test ? test : training)
          .push_back(draw_episode(footage, for_test ? kTestEpisode : kTrainingEpisode, random_[for_test]));
    }
  }

  std::vector<Episode> training, test;

 private:
  const TrainOptions& options_;
  std::array<std::mt19937, 2> random_;  ///< The test does not change with the training set.
};

void check_true_counts(const Source& source, const EpisodeSource& footage, std::vector<std::string>& warnings) {
  for (const UserLine& given : source.lines) {
    const auto is_given = [&](const LabelledLine& labelled) {
      return labelled.line.from == given.line.from && labelled.line.to == given.line.to;
    };
    const auto labelled = std::ranges::find_if(footage.lines, is_given);
    const int found = labelled == footage.lines.end() ? 0 : undisputed(labelled->crossings);
    if (found >= given.true_count.value_or(0)) continue;
    warnings.push_back(
        std::format("{}: all configurations together found only {} of the {} true crossings. Accuracies are of those; "
                    "a larger --model may find more",
                    source.recording.name, found, *given.true_count));
  }
}

/// The configurations that no cheaper one matches.
std::vector<sampling::Configuration> frontier(const EpisodeSet& training_set) {
  std::vector<std::pair<Score, sampling::Configuration>> all;
  all.reserve(training_set.grid().size());
  for (size_t index = 0; index < training_set.grid().size(); ++index)
    all.emplace_back(training_set.steady_score(index), training_set.grid().at(index));
  std::ranges::stable_sort(all, {}, [](const auto& entry) { return entry.first.work; });
  std::vector<sampling::Configuration> worthy;
  double best = -1;
  for (const auto& [score, configuration] : all) {
    if (score.accuracy() > best) worthy.push_back(configuration);
    best = std::max(best, score.accuracy());
  }
  return worthy;
}

/// Like DAgger (Ross et al., 2011): each round learns from all the states that earlier predictors led to, since
/// features measured at 1 fps are not those measured at 30. Some choices are random, to learn the way out of bad ones.
std::vector<Sample> learn(const EpisodeSet& training_set, double target, sampling::Predictor& predictor) {
  std::vector<Sample> samples;
  for (int round = 0; round < kRounds; ++round) {
    const auto exploring = [&](const ScoredEpisode& scored, std::mt19937& random) -> sampling::Selector {
      const double own_target = target + std::uniform_real_distribution(-0.05, 0.05)(random);
      const sampling::Selector usual =
          round == 0 ? training_set.oracle(scored, own_target) : sampling::predicting(predictor, own_target);
      return [&random, usual, one_in = round == 0 ? 2U : 10U](const auto& features, Seconds now,
                                                              std::span<const sampling::Candidate> candidates) {
        return random() % one_in == 0 ? candidates[random() % candidates.size()] : usual(features, now, candidates);
      };
    };
    std::ranges::move(training_set.try_selector(exploring, target, round).samples, std::back_inserter(samples));
    if (samples.empty()) throw Error("too little moves in these videos to learn from");
    predictor = fit(std::move(predictor), samples);
  }
  return samples;
}

}  // namespace

TrainResult train(std::span<const Source> sources, const TrainOptions& options, const Context& context) {
  TrainResult result{.predictor = {options.task, options.grid}};
  const bool by_video = std::ranges::any_of(sources, &Source::held_out);
  const char* lack = options.task == sampling::Task::kPose ? "no person was found" : "nothing was seen to cross a line";
  EpisodeSplit split_episodes(options);
  for (const Source& source : sources) {
    const std::string& name = source.recording.name;
    std::optional<EpisodeSource> footage = split_episodes.examine(source.recording, source.lines);
    if (!footage) {
      result.warnings.push_back(std::format("{}: was left out, since {}", name, lack));
      continue;
    }
    check_true_counts(source, *footage, result.warnings);
    const Seconds end = footage->span.end;
    const Seconds split = !by_video ? end * 2 / 3 : source.held_out ? 0s : end;
    if (split > 0s) {
      split_episodes.add({footage->recording, {0s, split}, footage->lines}, false);
      result.predictor.trained_on.push_back(name);
    }
    if (split < end) {
      split_episodes.add({footage->recording, {split, end}, footage->lines}, true);
      result.tested_on.push_back(by_video ? name : "the last third of " + name);
    }
  }
  if (split_episodes.test.empty())
    throw Error("{} in the {}videos{}", lack, by_video ? "held-out " : "",
                options.task == sampling::Task::kCount ? "; check --classes and --line" : "");

  std::deque<Recording> made_up;
  for (int number = 0; number < options.synthetic_scenes; ++number) {
    context.checkpoint({"Making synthetic scenes", 1.0 * number / options.synthetic_scenes});
    made_up.push_back(synthetic_recording(options.task, options.grid, number));
    if (const auto footage = split_episodes.examine(made_up.back(), {})) split_episodes.add(*footage, false);
  }
  if (!made_up.empty()) result.predictor.trained_on.push_back(std::format("{} synthetic scenes", made_up.size()));

  const EpisodeSet training_set(split_episodes.training, options.grid, context);
  result.predictor.frontier = frontier(training_set);
  const std::vector<Sample> samples = learn(training_set, options.accuracy, result.predictor);
  result.episodes = split_episodes.training.size();
  result.samples = samples.size();

  const EpisodeSet test(split_episodes.test, options.grid, context);
  result.tested_for = kTestEpisode * split_episodes.test.size();
  result.methods = compare_methods(result.predictor, test, options.accuracy);
  if (options.ablate) result.ablations = ablate(result.predictor, samples, test, options.accuracy);
  return result;
}

}  // namespace saccade::training
