#include "saccade/training/course.h"

#include "saccade/base/parallel.h"

namespace saccade::training {

Course::Course(std::span<const Episode> episodes, adapt::Grid grid, int threads, Progress progress)
    : grid_(std::move(grid)), threads_(threads), progress_(std::move(progress)) {
  lessons_ = in_parallel(episodes.size(), threads_, [&](size_t index) {
    progress_("Replaying every configuration", 1.0 * index / episodes.size());
    return Lesson(episodes[index], grid_);
  });
}

Course::Trial Course::try_chooser(const ChooserMaker& make_chooser, uint32_t seed) const {
  const auto go_through = [&](size_t index) {
    progress_("Running the closed loop", 1.0 * index / lessons_.size());
    const Lesson& lesson = lessons_[index];
    std::mt19937 random(seed * lessons_.size() + index);
    const adapt::Chooser chooser = make_chooser(lesson, random);
    Trial trial;
    const auto noting = [&](const adapt::Features& features, Seconds now, std::span<const adapt::Choice> menu) {
      if (auto accuracies = lesson.accuracies(now)) trial.samples.push_back({features, std::move(*accuracies)});
      return chooser(features, now, menu);
    };
    trial.score = lesson.score(replay(lesson.episode(), [&](const auto& subject, auto& detector, auto& sensor) {
      return std::make_unique<adapt::PredictiveGaze>(subject, detector, sensor, lesson.menu(), noting);
    }));
    trial.menus.assign(trial.samples.size(), &lesson.menu());
    return trial;
  };
  Trial total;
  for (Trial& trial : in_parallel(lessons_.size(), threads_, go_through)) {
    total.score += trial.score;
    std::ranges::move(trial.samples, std::back_inserter(total.samples));
    std::ranges::move(trial.menus, std::back_inserter(total.menus));
  }
  return total;
}

Course::Trial Course::try_predictor(const adapt::Predictor& predictor, double target) const {
  return try_chooser([&](const Lesson&, std::mt19937&) { return adapt::predicting(predictor, target); });
}

Score Course::try_gaze(const GazeMaker& make_gaze) const {
  const auto go_through = [&](size_t index) {
    return lessons_[index].score(replay(lessons_[index].episode(), make_gaze));
  };
  Score total;
  for (const Score& score : in_parallel(lessons_.size(), threads_, go_through)) total += score;
  return total;
}

Score Course::steady_score(size_t grid_index) const {
  Score total;
  for (const Lesson& lesson : lessons_) total += lesson.steady_score(grid_index);
  return total;
}

adapt::Chooser Course::oracle(const Lesson& lesson, double target) const {
  return [this, &lesson, target](const adapt::Features&, Seconds now, std::span<const adapt::Choice> menu) {
    const auto accuracies = lesson.accuracies(now);
    return accuracies ? adapt::choose(menu, grid_, *accuracies, target) : menu.front();
  };
}

}  // namespace saccade::training
