saccade_module(training USES base media models tracking output analytics adapt testing PRIVATE Eigen3::Eigen)
