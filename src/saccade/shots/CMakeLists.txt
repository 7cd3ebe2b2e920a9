saccade_module(shots USES base kernels media output)
