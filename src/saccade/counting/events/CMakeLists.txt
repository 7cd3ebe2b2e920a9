saccade_module(events USES base image tracking)
