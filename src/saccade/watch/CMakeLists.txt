saccade_module(watch USES base media models tracking engine output analytics shots adapt)
