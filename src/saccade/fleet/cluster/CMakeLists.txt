saccade_module(cluster USES base net output library pipeline fleet)
