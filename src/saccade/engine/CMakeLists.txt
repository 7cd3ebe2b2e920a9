saccade_module(engine USES base forecast)
