saccade_module(counting USES base forecast media output inference tracking events sampling)
