saccade_module(kernels USES base PRIVATE hwy::hwy)
