#include "saccade/training/train.h"

#include <algorithm>
#include <deque>
#include <numeric>

#include "saccade/base/error.h"
#include "saccade/training/synthetic.h"

namespace saccade::training {
namespace {

constexpr Seconds kTrainingEpisode = 25s;
constexpr Seconds kTestEpisode = 120s;
constexpr int kRounds = 4;

class Syllabus {
 public:
  explicit Syllabus(const TrainOptions& options) : options_(options) {}

  /// Nothing if the recording has nothing to learn from.
  [[nodiscard]] std::optional<Material> examine(const Recording& recording, std::span<const UserLine> lines) const {
    Material material{&recording, {0s, recording.times.back()}};
    if (options_.task == adapt::Task::kCount) material.probes = find_probes(recording, options_.grid, lines);
    const auto has_pose = [](const std::vector<Detection>& found) { return !found.empty() && found[0].pose; };
    return !material.probes.empty() || std::ranges::any_of(recording.found, has_pose) ? std::optional(material)
                                                                                      : std::nullopt;
  }

  void add(const Material& material, bool for_test) {
    const double minutes = std::max(1.0, (material.span.end - material.span.start) / 1min);
    const double count = for_test ? std::max(1, options_.episodes / 3) : options_.episodes * minutes;
    for (int i = 0; i < count; ++i) {
      (for_test ? test : training)
          .push_back(draw_episode(material, for_test ? kTestEpisode : kTrainingEpisode, random_[for_test]));
    }
  }

  std::vector<Episode> training, test;

 private:
  const TrainOptions& options_;
  std::array<std::mt19937, 2> random_;  ///< The test does not change with the training set.
};

void check_true_counts(const Source& source, const Material& material, std::vector<std::string>& warnings) {
  for (const UserLine& given : source.lines) {
    const auto is_given = [&](const Probe& probe) {
      return probe.line.from == given.line.from && probe.line.to == given.line.to;
    };
    const auto probe = std::ranges::find_if(material.probes, is_given);
    const int found = probe == material.probes.end() ? 0 : undisputed(probe->crossings);
    if (found >= given.true_count.value_or(0)) continue;
    warnings.push_back(
        std::format("{}: all configurations together found only {} of the {} true crossings. Accuracies are of those; "
                    "a larger --model may find more",
                    source.recording.name, found, *given.true_count));
  }
}

/// The configurations that no cheaper one matches.
std::vector<adapt::Configuration> frontier(const Course& course) {
  std::vector<std::pair<Score, adapt::Configuration>> all;
  all.reserve(course.grid().size());
  for (size_t index = 0; index < course.grid().size(); ++index)
    all.emplace_back(course.steady_score(index), course.grid().at(index));
  std::ranges::stable_sort(all, {}, [](const auto& entry) { return entry.first.work; });
  std::vector<adapt::Configuration> worthy;
  double best = -1;
  for (const auto& [score, configuration] : all) {
    if (score.accuracy() > best) worthy.push_back(configuration);
    best = std::max(best, score.accuracy());
  }
  return worthy;
}

/// Like DAgger (Ross et al., 2011): each round learns from all the states that earlier predictors led to, since
/// features measured at 1 fps are not those measured at 30. Some choices are random, to learn the way out of bad ones.
std::vector<Sample> learn(const Course& course, double target, adapt::Predictor& predictor) {
  std::vector<Sample> samples;
  for (int round = 0; round < kRounds; ++round) {
    const auto exploring = [&](const Lesson& lesson, std::mt19937& random) -> adapt::Chooser {
      const double own_target = target + std::uniform_real_distribution(-0.05, 0.05)(random);
      const adapt::Chooser usual =
          round == 0 ? course.oracle(lesson, own_target) : adapt::predicting(predictor, own_target);
      return [&random, usual, one_in = round == 0 ? 2U : 10U](const auto& features, Seconds now,
                                                              std::span<const adapt::Choice> menu) {
        return random() % one_in == 0 ? menu[random() % menu.size()] : usual(features, now, menu);
      };
    };
    std::ranges::move(course.try_chooser(exploring, round).samples, std::back_inserter(samples));
    if (samples.empty()) throw Error("too little moves in these videos to learn from");
    predictor = fit(std::move(predictor), samples);
  }
  return samples;
}

}  // namespace

TrainResult train(std::span<const Source> sources, const TrainOptions& options) {
  TrainResult result{.predictor = {options.task, options.grid}};
  const bool by_video = std::ranges::any_of(sources, &Source::held_out);
  const char* lack = options.task == adapt::Task::kPose ? "no person was found" : "nothing was seen to cross a line";
  Syllabus syllabus(options);
  for (const Source& source : sources) {
    const std::string& name = source.recording.name;
    std::optional<Material> material = syllabus.examine(source.recording, source.lines);
    if (!material) {
      result.warnings.push_back(std::format("{}: was left out, since {}", name, lack));
      continue;
    }
    check_true_counts(source, *material, result.warnings);
    const Seconds end = material->span.end;
    const Seconds split = !by_video ? end * 2 / 3 : source.held_out ? 0s : end;
    if (split > 0s) {
      syllabus.add({material->recording, {0s, split}, material->probes}, false);
      result.predictor.trained_on.push_back(name);
    }
    if (split < end) {
      syllabus.add({material->recording, {split, end}, material->probes}, true);
      result.tested_on.push_back(by_video ? name : "the last third of " + name);
    }
  }
  if (syllabus.test.empty())
    throw Error("{} in the {}videos{}", lack, by_video ? "held-out " : "",
                options.task == adapt::Task::kCount ? "; check --classes and --line" : "");

  std::deque<Recording> made_up;
  for (int number = 0; number < options.synthetic_scenes; ++number) {
    options.progress("Making synthetic scenes", 1.0 * number / options.synthetic_scenes);
    made_up.push_back(synthetic_recording(options.task, options.grid, number));
    if (const auto material = syllabus.examine(made_up.back(), {})) syllabus.add(*material, false);
  }
  if (!made_up.empty()) result.predictor.trained_on.push_back(std::format("{} synthetic scenes", made_up.size()));

  const Course course(syllabus.training, options.grid, options.threads, options.progress);
  result.predictor.frontier = frontier(course);
  const std::vector<Sample> samples = learn(course, options.accuracy, result.predictor);
  result.episodes = syllabus.training.size();
  result.samples = samples.size();

  const Course test(syllabus.test, options.grid, options.threads, options.progress);
  result.tested_for = kTestEpisode * syllabus.test.size();
  result.methods = compare_methods(result.predictor, test, options.accuracy);
  if (options.ablate) result.ablations = ablate(result.predictor, samples, test, options.accuracy);
  return result;
}

}  // namespace saccade::training
