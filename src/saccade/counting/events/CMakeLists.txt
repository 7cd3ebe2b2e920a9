saccade_module(events USES base image tracking PRIVATE Eigen3::Eigen)
