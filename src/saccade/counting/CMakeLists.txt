saccade_module(counting USES base forecast media output inference motion tracking events sampling)
