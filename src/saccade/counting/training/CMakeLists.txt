saccade_module(training USES base media inference output tracking events sampling synthetic counting
  PRIVATE Eigen3::Eigen)
