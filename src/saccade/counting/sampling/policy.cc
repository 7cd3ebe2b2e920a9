#include "saccade/counting/sampling/policy.h"

#include "saccade/counting/sampling/predictor_file.h"
#include "saccade/counting/sampling/profiling_sampler.h"

namespace saccade::sampling {

Policy Policy::standard(Task task, const Path& predictor_file, const std::optional<Grid>& grid) {
  Policy policy{.mode = Mode::kPredict,
                .predictor = load_predictor(predictor_file, task, grid),
                .accuracy = default_accuracy(task)};
  policy.grid = grid.value_or(policy.predictor.grid);
  policy.own_grid = (grid || !predictor_file.empty()) && policy.grid.sides != load_predictor({}, task, {}).grid.sides;
  return policy;
}

Policy speed_policy(Task task, const std::optional<Grid>& grid) {
  return {.mode = Policy::Mode::kSpeed,
          .grid = grid.value_or(Grid{{240, 360, 480, 720}, {1, 2, 3, 4, 5, 7, 10, 15, 30}}),
          .accuracy = default_accuracy(task),
          .own_grid = grid.has_value()};
}

std::string_view mode_name(Policy::Mode mode) {
  constexpr std::array kNames{"fixed", "predict", "profile", "speed"};
  return kNames[static_cast<size_t>(mode)];
}

std::unique_ptr<FrameSampler> make_sampler(const Policy& policy, StreamSpec stream, const inference::Detector& detector,
                                           MotionSensor& sensor) {
  if (policy.mode == Policy::Mode::kFixed && policy.skip_unchanged) {
    const Grid only{{policy.fixed.shorter_side}, {policy.fixed.frames_per_second}};
    const double accuracy = default_accuracy(stream.task);
    return std::make_unique<PredictiveSampler>(stream, detector, sensor, make_candidates(only, stream, detector),
                                               following_speed(accuracy), accuracy);
  }
  if (policy.mode == Policy::Mode::kFixed) {
    stream.whole_frame = stream.whole_frame || !policy.crop_fixed;
    return std::make_unique<FixedSampler>(stream, detector, policy.fixed);
  }
  stream.whole_frame = stream.whole_frame || policy.accuracy == 1;
  if (policy.mode == Policy::Mode::kProfile) {
    return std::make_unique<ProfilingSampler>(stream, detector, policy.grid,
                                              make_candidates(policy.grid, stream, detector), policy.predictor.frontier,
                                              policy.accuracy, policy.skip_unchanged ? &sensor : nullptr);
  }
  const bool scales = scales_to_objects(stream, detector);
  Grid grid = policy.grid;
  Selector selector = policy.selector ? policy.selector : predicting(policy.predictor, policy.accuracy);
  if (policy.mode == Policy::Mode::kSpeed) {
    selector = following_speed(policy.accuracy);
    const int usual = default_configuration(detector.traits().classes, stream.task == Task::kPose).shorter_side;
    if (!scales) grid.sides = {std::ranges::min(grid.sides, {}, [&](int side) { return std::abs(side - usual); })};
  }
  const Candidates candidates = make_candidates(grid, stream, detector);
  return std::make_unique<PredictiveSampler>(
      stream, detector, sensor,
      scales && !policy.own_grid ? with_finer_steps(candidates, stream, detector) : candidates, std::move(selector),
      policy.accuracy);
}

}  // namespace saccade::sampling
