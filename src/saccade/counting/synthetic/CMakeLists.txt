saccade_module(synthetic USES base inference events)
