saccade_module(graph USES base forecast)
