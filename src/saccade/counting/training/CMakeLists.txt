saccade_module(training USES base image media inference output motion tracking events sampling synthetic counting
  PRIVATE Eigen3::Eigen)
