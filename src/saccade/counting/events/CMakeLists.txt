saccade_module(events USES base image motion tracking)
