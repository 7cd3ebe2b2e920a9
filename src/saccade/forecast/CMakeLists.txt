saccade_module(forecast USES base)
