saccade_module(testing USES base media models analytics)
