#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "saccade/adapt/predictive_gaze.h"
#include "saccade/training/fit.h"
#include "saccade/training/lesson.h"

namespace saccade::training {

/// Told of each small step, from any thread. It may throw to give up.
using Progress = std::function<void(std::string_view stage, double share)>;

/// Lessons to learn from or be tested on, and the ways of going through all of them.
class Course {
 public:
  Course(std::span<const Episode> episodes, adapt::Grid grid, int threads, Progress progress);

  /// Gives the chooser for a lesson, which may draw on the lesson's own random numbers.
  using ChooserMaker = std::function<adapt::Chooser(const Lesson&, std::mt19937&)>;
  struct Trial {
    Score score;
    std::vector<Sample> samples;            ///< Of the states that it visited.
    std::vector<const adapt::Menu*> menus;  ///< For each sample.
  };
  [[nodiscard]] Trial try_chooser(const ChooserMaker& make_chooser, uint32_t seed = 0) const;
  [[nodiscard]] Trial try_predictor(const adapt::Predictor& predictor, double target) const;
  [[nodiscard]] Score try_gaze(const GazeMaker& make_gaze) const;
  [[nodiscard]] Score steady_score(size_t grid_index) const;

  /// Knows each second's accuracies beforehand.
  [[nodiscard]] adapt::Chooser oracle(const Lesson& lesson, double target) const;
  [[nodiscard]] const adapt::Grid& grid() const { return grid_; }

 private:
  adapt::Grid grid_;
  int threads_;
  Progress progress_;
  std::vector<Lesson> lessons_;
};

}  // namespace saccade::training
