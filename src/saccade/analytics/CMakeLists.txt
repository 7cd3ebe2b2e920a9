saccade_module(analytics USES base kernels tracking PRIVATE Eigen3::Eigen)
