#include "saccade/counting/sampling/policy.h"

#include "saccade/counting/sampling/predictor_file.h"
#include "saccade/counting/sampling/profiling_sampler.h"

namespace saccade::sampling {

Policy Policy::standard(Task task, const Path& predictor_file, const std::optional<Grid>& grid) {
  Policy policy{.mode = Mode::kPredict,
                .predictor = load_predictor(predictor_file, task, grid),
                .accuracy = default_accuracy(task)};
  policy.grid = grid.value_or(policy.predictor.grid);
  return policy;
}

std::string_view mode_name(Policy::Mode mode) {
  constexpr std::array kNames{"fixed", "predict", "profile"};
  return kNames[static_cast<size_t>(mode)];
}

std::unique_ptr<FrameSampler> make_sampler(const Policy& policy, StreamSpec stream, const inference::Detector& detector,
                                           MotionSensor& sensor) {
  if (policy.mode == Policy::Mode::kFixed) {
    stream.whole_frame = stream.whole_frame || !policy.crop_fixed;
    return std::make_unique<FixedSampler>(stream, detector, policy.fixed);
  }
  stream.whole_frame = stream.whole_frame || policy.accuracy == 1;
  const Candidates candidates = make_candidates(policy.grid, stream, detector);
  if (policy.mode == Policy::Mode::kProfile) {
    return std::make_unique<ProfilingSampler>(stream, detector, policy.grid, candidates, policy.predictor.frontier,
                                              policy.accuracy);
  }
  const bool finer =
      scales_to_objects(stream, detector) && policy.grid.sides == load_predictor({}, stream.task, {}).grid.sides;
  return std::make_unique<PredictiveSampler>(
      stream, detector, sensor, finer ? with_finer_steps(candidates, stream, detector) : candidates,
      policy.selector ? policy.selector : predicting(policy.predictor, policy.accuracy), policy.accuracy);
}

}  // namespace saccade::sampling
