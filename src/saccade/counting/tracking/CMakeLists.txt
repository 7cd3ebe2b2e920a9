saccade_module(tracking USES base)
