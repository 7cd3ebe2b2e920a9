saccade_module(synthetic USES base image inference events)
