saccade_module(motion USES base image)
