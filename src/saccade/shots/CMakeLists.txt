saccade_module(shots USES base image media output)
