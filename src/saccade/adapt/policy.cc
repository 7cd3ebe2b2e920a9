#include "saccade/adapt/policy.h"

#include "saccade/adapt/predictive_gaze.h"
#include "saccade/adapt/predictor_file.h"
#include "saccade/adapt/profiling_gaze.h"

namespace saccade::adapt {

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

std::unique_ptr<Gaze> make_gaze(const Policy& policy, Subject subject, models::Detector& detector,
                                ChangeSensor& sensor) {
  if (policy.mode == Policy::Mode::kFixed) {
    subject.whole_frame = true;
    return std::make_unique<SteadyGaze>(subject, detector, policy.fixed);
  }
  subject.whole_frame = subject.whole_frame || policy.accuracy == 1;
  const Menu menu = make_menu(policy.grid, subject, detector);
  if (policy.mode == Policy::Mode::kProfile) {
    return std::make_unique<ProfilingGaze>(subject, detector, policy.grid, menu, policy.predictor.frontier,
                                           policy.accuracy);
  }
  return std::make_unique<PredictiveGaze>(subject, detector, sensor, menu,
                                          predicting(policy.predictor, policy.accuracy),
                                          policy.accuracy <= kHighestThriftyTarget);
}

}  // namespace saccade::adapt
