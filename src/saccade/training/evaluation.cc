#include "saccade/training/evaluation.h"

#include <algorithm>
#include <format>

#include "saccade/adapt/policy.h"

namespace saccade::training {
namespace {

Standing best_rival(const std::vector<Standing>& rivals, const Score& to_match) {
  return *std::ranges::min_element(rivals, {}, [&](const Standing& rival) {
    return std::pair(std::max(0.0, to_match.accuracy() - rival.score.accuracy()), rival.score.work);
  });
}

std::vector<Standing> steady_rivals(const Course& test) {
  std::vector<Standing> rivals;
  rivals.reserve(test.grid().size());
  for (size_t index = 0; index < test.grid().size(); ++index)
    rivals.push_back({"fixed " + test.grid().at(index).text(), test.steady_score(index)});
  return rivals;
}

/// One resolution, and so many frames for each of its own sizes that the fastest object moves.
std::vector<Standing> speed_rules(const Course& test) {
  std::vector<Standing> rivals;
  for (const int side : test.grid().sides) {
    for (const double frames : {1, 2, 4, 8, 16}) {
      const auto rule = [&](const adapt::Features& features, Seconds, std::span<const adapt::Choice> menu) {
        return adapt::nearest(menu, {side, std::max(frames * adapt::top_speed(features), 0.01)});
      };
      rivals.push_back({std::format("speed rule {}p@{}x", side, frames),
                        test.try_chooser([&](const Lesson&, std::mt19937&) { return rule; }).score});
    }
  }
  return rivals;
}

double like_oracle(const adapt::Predictor& predictor, const Course::Trial& states, double target) {
  double alike = 0;
  for (size_t i = 0; i < states.samples.size(); ++i) {
    const Sample& sample = states.samples[i];
    const adapt::Choice& ours =
        adapt::choose(*states.menus[i], predictor.grid, predictor.predict(sample.features), target);
    const adapt::Choice& best = adapt::choose(*states.menus[i], predictor.grid, sample.accuracies, target);
    const auto accuracy = [&](const adapt::Choice& choice) {
      return sample.accuracies[predictor.grid.index_of(choice.nominal).value()];
    };
    alike += std::abs(accuracy(ours) - accuracy(best)) <= 0.05 && std::abs(ours.cost / best.cost - 1) <= 0.1 ? 1 : 0;
  }
  return alike / std::max<size_t>(states.samples.size(), 1);
}

}  // namespace

std::vector<Standing> compare_methods(const adapt::Predictor& predictor, const Course& test, double target) {
  const Score ours = test.try_predictor(predictor, target).score;
  const adapt::Policy profiling{
      .mode = adapt::Policy::Mode::kProfile, .predictor = predictor, .grid = predictor.grid, .accuracy = target};
  return {{"predict", ours},
          {"profile", test.try_gaze(std::bind_front(adapt::make_gaze, std::cref(profiling)))},
          best_rival(steady_rivals(test), ours),
          best_rival(speed_rules(test), ours),
          {"oracle",
           test.try_chooser([&](const Lesson& lesson, std::mt19937&) { return test.oracle(lesson, target); }).score}};
}

std::vector<Standing> ablate(const adapt::Predictor& predictor, std::span<const Sample> samples, const Course& test,
                             double target) {
  using namespace adapt;
  const auto without = [](std::initializer_list<Quantity> quantities, Blindness blindness = {}) {
    for (const Quantity quantity : quantities) blindness.set(quantity);
    return blindness;
  };
  const Blindness object_level = without({kPairDistance, kRelativeVelocity, kObjectCount});
  const std::vector<std::pair<std::string, Blindness>> variants{
      {"all features", {}},
      {"object-level only", object_level},
      {"- no position change", without({kPositionChange}, object_level)},
      {"- no size change", without({kSizeChange}, object_level)},
      {"- no aspect change", without({kAspectChange}, object_level)},
      {"video-level only", ~object_level}};
  std::vector<Standing> standings;
  for (const auto& [name, blindness] : variants) {
    const Predictor variant = fit(predictor, samples, blindness);
    const Course::Trial trial = test.try_predictor(variant, target);
    standings.push_back({name, trial.score, like_oracle(variant, trial, target)});
  }
  return standings;
}

}  // namespace saccade::training
